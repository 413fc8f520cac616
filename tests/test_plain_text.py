import pytest
from hypothesis import given
from hypothesis import strategies as st

from blackjack.service.core.plain_text import plain_text

NEEDING_INVISIBLE_CHARACTERS = {
    "family": "\U0001f468\u200d\U0001f469\u200d\U0001f467",
    "profession with a skin tone": "\U0001f469\U0001f3fd\u200d\u2695\ufe0f",
    "rainbow flag": "\U0001f3f3\ufe0f\u200d\U0001f308",
    "Scotland": "\U0001f3f4\U000e0067\U000e0062\U000e0073\U000e0063\U000e0074\U000e007f",
    "keycap": "7\ufe0f\u20e3",
    "spade as text": "Ann \u2660\ufe0e",
    "Persian": "\u0639\u0644\u06cc\u200c\u0631\u0636\u0627",
    "Persian after a vowel mark": "\u0628\u0647\u0650\u200c\u0627\u0645",
    "Arabic abbreviation": "\u0647\u200d",
    "Hindi half form": "\u0915\u094d\u200d\u0937",
    "Hindi explicit virama": "\u0915\u094d\u200c\u0937",
    "Bengali": "\u09b0\u200d\u09cd\u09af",
    "Sinhala": "\u0dc1\u0dca\u200d\u0dbb\u0dd3",
    "Malayalam chillu": "\u0d05\u0d35\u0d28\u0d4d\u200d",
    "Kannada final virama": "\u0cb0\u0cbe\u0c9c\u0ccd\u200c",
    "Hebrew": "\u05dc\u05b7\u034f\u05b4\u05dd",
    "Japanese": "\u845b\U000e0100\u57ce",
    "Egyptian": "\U00013437\U000131cb\U00013430\U000133cf\U00013440\U00013438",
    "Khitan": "\U00018b00\U00016fe4\U00018b01",
    "Myanmar": "\u1000\ufe00",
    "Mongolian": "\u182d\u180b\u1820\u1837\u180e\u1820\u202f\u1836\u1822\u1828",
}


@pytest.mark.parametrize("name", NEEDING_INVISIBLE_CHARACTERS)
def test_what_a_script_or_an_emoji_needs_is_kept(name):
    text = NEEDING_INVISIBLE_CHARACTERS[name]
    assert plain_text(text) == plain_text(f"\u202e {text}\u200b\n") == text


@pytest.mark.parametrize(
    "hidden",
    "\u200b\u200c\u200d\u2060\ufeff\u00ad\u034f\u200e\u202e\u2066\ufe0f\ufe00\u180e\u3164\x00\x1b"
    "\U000e0041\U000e0100\U00013430\U00013440\U00016fe4",
    ids=ascii,
)
def test_what_only_hides_is_dropped(hidden):
    assert plain_text(f"{hidden}Ro{hidden}bin7{hidden * 2}") == "Robin7"
    assert plain_text(f" {hidden * 3}\n") == ""


@pytest.mark.parametrize(
    ("text", "plain"),
    [
        ("  Ann\r\n\u00a0Lee\u2028", "Ann Lee"),
        ("Zoe\u200b\u0308", "Zo\u00eb"),
        ("\u2800\u3000", ""),
        ("\u0301", ""),
        ("\u2764\ufe0f\ufe0f\u200d", "\u2764\ufe0f"),
        ("\u0639\u0644\u06cc\u200c", "\u0639\u0644\u06cc"),
        ("\u0915\u094d" + "\u200d" * 9 + "\u0937", "\u0915\u094d\u200d\u0937"),
    ],
    ids=ascii,
)
def test_text_that_looks_the_same_becomes_the_same(text, plain):
    assert plain_text(text) == plain


@given(st.text(st.sampled_from(sorted({*"".join(NEEDING_INVISIBLE_CHARACTERS.values()), *"\u200b\n\u0301"}))))
def test_cleaning_twice_changes_nothing_more(text):
    assert plain_text(plain_text(text)) == plain_text(text)
