"""The totals in Prometheus's text format."""

from collections.abc import Iterator
from itertools import accumulate

from prometheus_client import generate_latest
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, HistogramMetricFamily, Metric

from blackjack.telemetry import metrics
from blackjack.telemetry.totals import Totals

MEDIA_TYPE = "text/plain; version=0.0.4; charset=utf-8"
_PREFIX = "blackjack_"


def as_text(totals: Totals) -> bytes:
    return generate_latest(_Collector(totals))


class _Collector:
    def __init__(self, totals: Totals) -> None:
        self._totals = totals

    def collect(self) -> Iterator[Metric]:
        for counter in metrics.COUNTERS:
            family = CounterMetricFamily(_PREFIX + counter.name, counter.help, labels=counter.labels)
            # Shown from the start, so that an alert on its increase sees the first.
            counts = self._counts_of(counter.name) or ({} if counter.labels else {(): 0.0})
            for labels, count in counts.items():
                family.add_metric(labels, count)
            yield family
        for gauge in metrics.GAUGES:
            readings = [each[gauge.name] for each in self._totals.readings.values()]
            yield GaugeMetricFamily(_PREFIX + gauge.name, gauge.help, gauge.across_workers(readings))
        yield self._latency()

    def _latency(self) -> Metric:
        help = "Time until the answer's headers were ready."
        family = HistogramMetricFamily(_PREFIX + metrics.LATENCY, help, labels=metrics.REQUESTS.labels)
        bounds = [*map(str, metrics.BUCKET_SECONDS), "+Inf"]
        counts = self._totals.counts
        for labels, seconds in self._counts_of(metrics.LATENCY_SUM).items():
            buckets = (counts.get((metrics.LATENCY, *labels, str(n)), 0) for n in range(len(bounds)))
            family.add_metric(labels, list(zip(bounds, accumulate(buckets), strict=True)), seconds)
        return family

    def _counts_of(self, name: str) -> dict[tuple[str, ...], float]:
        return dict(sorted((series[1:], n) for series, n in self._totals.counts.items() if series[0] == name))
