"""Amounts of chips, as people type them."""

import pytest

from blackjack.web.console.amounts import as_typed, in_chips, parse_chips


@pytest.mark.parametrize(
    ("typed", "units"),
    [
        ("25", 2500),
        (" 12.5 ", 1250),
        ("12,50", 1250),
        (".5", 50),
        ("0.500", 50),
        ("1000.000", 100_000),
        ("1 000", 100_000),
        ("1\N{NARROW NO-BREAK SPACE}000,5", 100_050),
        ("1'000", 100_000),
        ("1,000.50", 100_050),
        ("1.000,50", 100_050),
        ("1,000,000", 100_000_000),
    ],
)
def test_an_amount_with_one_meaning_is_read(typed, units):
    assert parse_chips(typed, 100) == units


@pytest.mark.parametrize(
    ("typed", "small"), [("1,000", "1"), ("1.500", "1.5"), ("12,345", "12.3450"), ("1000,500", "1000.5")]
)
def test_an_amount_with_two_meanings_is_asked_again_with_a_way_to_type_each(typed, small):
    with pytest.raises(ValueError, match=rf"two ways\. Type \d+ for thousands, or {small} for"):
        parse_chips(typed, 1000)
    assert parse_chips(small, 1000) == int(typed.replace(",", "").replace(".", ""))


@pytest.mark.parametrize(
    "typed", ["-5", "1e3", "ten", "1,00,0", "1.2.3", "1 0", "0.001", "NaN", "9" * 400, "½"]
)
def test_anything_else_is_refused(typed):
    with pytest.raises(ValueError, match="chip"):
        parse_chips(typed, 100)


@pytest.mark.parametrize("per_chip", [1, 100, 1000, 10**6])
@pytest.mark.parametrize("units", [0, 1, 1234, 1_234_000, 10**13])
def test_what_a_form_fills_in_reads_back_the_same(units, per_chip):
    assert parse_chips(as_typed(units, per_chip), per_chip) == units


def test_an_amount_is_shown_exactly():
    assert [in_chips(units, 100) for units in (0, 1, -150, 123_456_700)] == ["0", "0.01", "-1.5", "1,234,567"]
    assert in_chips(1000, 3) == "1,000 units of"
