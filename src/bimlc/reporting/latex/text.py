"""Any text as LaTeX, and about how wide it is set."""

import re
import unicodedata
from functools import lru_cache

from pylatexenc.latexencode import unicode_to_latex

from bimlc.plain_text import one_line
from bimlc.reporting.document import Entry

_LATEX = {
    **{character: f"\\{character}" for character in "&%$#_{}"},
    **{character: f"${character}$" for character in "<>|"},
    **{character: f"{{{character}}}" for character in "[]*"},  # \\ would take them as its option
    "\\": r"$\backslash$",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "`": r"\`{}",
    "±": r"$\pm$",
    "×": r"$\times$",
    "−": "$-$",
    "–": "--",
    "≤": r"$\le$",
    "≥": r"$\ge$",
    "→": r"$\to$",
    "½": "1/2",
    "†": r"$^\dagger$",
    "‡": r"$^\ddagger$",
    "▲": r"$^\bigtriangleup$",
    "▼": r"$^\bigtriangledown$",
    "§": r"$^\S$",
}
# Latin and Greek letters, but for those that LaTeX's default fonts lack.
_LETTER = re.compile("(?![ÐðÞþĐđŊŋŉĄąĘęĮįŲų÷])[À-žΑ-ΡΣ-Ωα-ω]")
# In points, of Computer Modern at \footnotesize, and rounded up. Any other character is a digit.
_WIDTHS = {
    **dict.fromkeys(" ", 2.9),
    **dict.fromkeys("il.,:;!'|[]", 2.4),
    **dict.fromkeys("fjrstI()-", 3.4),
    **dict.fromkeys("bdhknpquvxy", 4.8),
    **dict.fromkeys("ABCDEFGHJKLNOPQRSTUVXYZw&±×−+=<>@≤≥", 6.7),
    **dict.fromkeys("mM%#▲▼", 7.8),
    **dict.fromkeys("W→½", 8.8),
}
_DIGIT, _BOLD, _ITALIC, _SCRIPT = 4.3, 1.17, 1.08, 0.88
_MARKS = {"▲": r"\bigtriangleup", "▼": r"\bigtriangledown", "‡": r"\ddagger", "!": "!"}
_SCORE = re.compile(r"(?P<mean>\d+\.\d+)±(?P<deviation>\d+\.\d+)(?P<marks>[▲▼‡!]*)")
_LONGEST_WORD = 14


def latex_entry(entry: Entry, may_break: bool = False) -> str:
    if entry.latex:
        return entry.latex
    text = _tight(entry.text)
    if score := _SCORE.fullmatch(text):
        # Its marks stand above its deviation: that is narrow, and keeps the digits in line.
        marks = "".join(_MARKS[mark] for mark in score["marks"])
        mean = latex_entry(Entry(score["mean"], entry.style))
        return f"{mean}$_{{\\pm{score['deviation']}}}{f'^{{{marks}}}' if marks else ''}$"
    pieces = re.findall(rf"\s*\S{{1,{_LONGEST_WORD}}}", text) if may_break else [text]
    spelled = r"\allowbreak{}".join(map(latex_text, pieces)).replace(r"\allowbreak{} ", " ")
    command = {"best": "textbf", "muted": "textit"}.get(entry.style)
    return f"\\{command}{{{spelled}}}" if command else spelled


@lru_cache(maxsize=4096)  # a layout asks many times for each entry
def width_of(entry: Entry) -> float:
    if entry.latex:  # without its commands, but with room for what they may draw
        return 1.2 * _width(re.sub(r"\\[a-zA-Z]+(?=\{)|[{}$^_]", "", entry.latex))
    if score := _SCORE.fullmatch(_tight(entry.text)):
        scripts = max(_width(f"±{score['deviation']}"), _width(score["marks"]))
        return width_of(Entry(score["mean"], entry.style)) + _SCRIPT * scripts
    return {"best": _BOLD, "muted": _ITALIC}.get(entry.style, 1) * _width(_tight(entry.text))


def widest_word(entry: Entry) -> float:
    """Of the pieces between which `latex_entry` lets a line break."""
    words = re.findall(rf"\S{{1,{_LONGEST_WORD}}}", _tight(entry.text))
    is_one = entry.latex or _SCORE.fullmatch(_tight(entry.text))
    pieces = [entry] if is_one else [Entry(word, entry.style) for word in words]
    return max(map(width_of, pieces), default=0)


def latex_text(text: str) -> str:
    return "".join(map(_latex_character, unicodedata.normalize("NFC", one_line(text))))


def _latex_character(character: str) -> str:
    if character in _LATEX or character.isascii():
        return _LATEX.get(character, character)
    if _LETTER.fullmatch(character):
        return unicode_to_latex(character, replacement_latex_protection="braces-all")
    return f"{{[U+{ord(character):04X}]}}"  # pdflatex would stop at it


def _tight(text: str) -> str:
    return re.sub(r"(?<=\d) ± (?=\d)", "±", re.sub(r"(?<=[\d‡!]) (?=[▲▼]$)", "", text))


def _width(text: str) -> float:
    shown = (f"[U+{ord(c):04X}]" if "U+" in _latex_character(c) else c for c in text)
    return sum(_WIDTHS.get(character, _DIGIT) for character in "".join(shown))
