"""Cleaning text that one person writes and others read: a display name, or a wallet's reason for refusing.

The `regex` package supplies the Unicode properties that `re` and `unicodedata` lack, such as scripts,
emoji and which characters are invisible.
"""

import unicodedata

import regex

# Letters and marks of the scripts in which a joiner or a non-joiner changes spelling or shape.
_SHAPED = (
    r"[[\p{L}\p{M}]&&[\p{Joining_Type=D}\p{Joining_Type=R}\p{Joining_Type=L}\p{Joining_Type=C}"
    r"\p{Arabic}\p{Hebrew}\p{Tifinagh}\P{Indic_Syllabic_Category=Other}]]"
)
_MONGOLIAN_LETTER = r"[\p{Mongolian}&&\p{L}]"
_HIEROGLYPH = r"[\p{Egyptian_Hieroglyphs}&&\p{L}]"
_HIEROGLYPH_CONTROL = r"[\U00013430-\U00013440]"
_VISIBLE_MARK = r"[\p{M}--\p{Default_Ignorable_Code_Point}]"

# Invisible characters, each in the only place where it changes what a reader sees.
_NEEDED = (
    # A joiner between two emoji, as in a family or a profession.
    r"(?<=\p{Extended_Pictographic}[\ufe0f\p{Emoji_Modifier}]?)\u200d(?=\p{Extended_Pictographic})",
    # The choice between an emoji's text and colour forms, and a keycap.
    r"(?<=[\p{Emoji}--\p{ASCII}])[\ufe0e\ufe0f]",
    r"(?<=[0-9#*])\ufe0f(?=\u20e3)",
    # The tags that spell a region's flag, such as Scotland's.
    r"(?<=\U0001f3f4)[\U000e0030-\U000e0039\U000e0061-\U000e007a]{3,7}\U000e007f",
    # Joiners and non-joiners in Persian, Hindi, Sinhala and the like. A non-joiner at the end of a word has
    # an effect only after a virama.
    rf"(?<={_SHAPED}{_VISIBLE_MARK}{{0,4}})(?:\u200d\u200c\u200d|\u200d|\u200c(?={_SHAPED}|{_VISIBLE_MARK}))",
    r"(?<=\p{Canonical_Combining_Class=Virama})\u200c",
    # A joiner that gives the first letter of a word its joined form.
    r"(?<!\S)\u200d(?=[\p{Joining_Type=D}\p{Joining_Type=R}])",
    # The grapheme joiner, which keeps two marks in the order written, as in Hebrew.
    rf"(?<={_VISIBLE_MARK})\u034f(?={_VISIBLE_MARK})",
    # Variation selectors, which choose a glyph, as in many Japanese family names.
    r"(?<=\p{Han})[\ufe00-\ufe0d\U000e0100-\U000e01ef]",
    r"(?<=[[\p{Myanmar}\p{Phags_Pa}\p{Manichaean}\p{Egyptian_Hieroglyphs}\p{Math}\p{P}]--\p{ASCII}])"
    r"[\ufe00-\ufe0d]",
    # Mongolian's own variation selectors, its vowel separator, and the narrow space before a suffix.
    rf"(?<={_MONGOLIAN_LETTER}\u200d?)[\u180b-\u180d\u180f]",
    rf"(?<={_MONGOLIAN_LETTER}[\u180b-\u180d\u180f]?)[\u180e\u202f](?={_MONGOLIAN_LETTER})",
    # The controls that overlap and step Duployan shorthand.
    r"(?<=\p{Duployan})[\U0001bca0-\U0001bca3]",
    # The controls that stack, enclose and mirror Egyptian hieroglyphs.
    rf"(?<={_HIEROGLYPH}[\p{{M}}{_HIEROGLYPH_CONTROL}]{{0,4}}){_HIEROGLYPH_CONTROL}",
    rf"{_HIEROGLYPH_CONTROL}(?={_HIEROGLYPH_CONTROL}{{0,4}}{_HIEROGLYPH})",
    # The filler that lays out a cluster of Khitan.
    r"(?<=[\p{Khitan_Small_Script}&&\p{L}])\U00016fe4",
)
# The blank Braille pattern and the null notehead are symbols to Unicode, but are drawn as spaces.
_SPACE = r"[\p{White_Space}\u2800\U0001d159]"
# Unicode does not list the characters on the second line as ignorable, but they have no shape of their own.
_HIDDEN = (
    r"[\p{Default_Ignorable_Code_Point}\p{Cc}\p{Cs}\p{Noncharacter_Code_Point}"
    rf"\ufff9-\ufffc\U00016fe4{_HIEROGLYPH_CONTROL}]"
)

_SUSPECT = regex.compile(rf"(?P<needed>{'|'.join(_NEEDED)})|(?P<space>{_SPACE})|{_HIDDEN}", regex.VERSION1)
_VISIBLE = regex.compile(r"[^\p{M}\p{Cf}\p{Z}]")


def plain_text(text: str) -> str:
    """The text on one line, in Unicode's NFC form, with single spaces and no character that only hides.

    Empty if it has nothing to see.
    """
    # Dropping a character gives others new neighbours, so the text is cleaned until nothing changes.
    while (line := _cleaned_once(text)) != text:
        text = line
    return line if _VISIBLE.search(line) else ""


def _cleaned_once(text: str) -> str:
    shown = _SUSPECT.sub(_replacement, unicodedata.normalize("NFC", text))
    return " ".join(filter(None, shown.split(" ")))


def _replacement(match: regex.Match[str]) -> str:
    return match["needed"] or (" " if match["space"] else "")
