"""Charts, drawn by pygal as images. An image can run no script, whatever text is in it."""

from collections.abc import Mapping, Sequence
from typing import Literal

import pygal
from markupsafe import Markup
from pygal.style import Style

_STYLE = Style(
    background="transparent",
    plot_background="transparent",
    foreground="#333",
    colors=("#1b6b50", "#9aa5a0", "#c77800", "#3b6ea5"),
    opacity=1,
    guide_stroke_color="#d5d9d7",
    major_guide_stroke_color="#d5d9d7",
    guide_stroke_dasharray="none",
    major_guide_stroke_dasharray="none",
    font_family="system-ui, sans-serif",
    label_font_size=14,
    major_label_font_size=14,
    legend_font_size=14,
)


def chart(
    kind: Literal["bar", "line"],
    alt: str,
    labels: Sequence[str],
    series: Mapping[str, Sequence[float | None]],
) -> Markup:
    """An `img` element. `alt` says what it shows, and the page should give the figures as text too."""
    drawn = (pygal.Bar if kind == "bar" else pygal.Line)(
        style=_STYLE,
        js=[],
        width=560,
        height=260,
        x_labels=labels,
        x_labels_major_count=len(labels) if len(labels) <= 5 else 4,
        show_minor_x_labels=False,
        truncate_label=-1,
        max_scale=6,
        include_x_axis=True,
        show_dots=len(labels) < 32,
        show_legend=len(series) > 1,
        legend_at_bottom=True,
        value_formatter=lambda value: f"{value:,.10g}",
    )
    for name, values in series.items():
        drawn.add(name, values)
    image = Markup('<img class="img-fluid" width="560" height="260" src="{}" alt="{}">')
    return image.format(drawn.render_data_uri(), alt)
