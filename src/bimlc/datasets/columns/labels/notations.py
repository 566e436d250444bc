"""Cut one cell into tags, as people, Python, NumPy, R, PostgreSQL and Stack Exchange write them.

To read another way of writing them, add an entry to `_WRAPPERS` or to `_NOTATIONS`.
"""

import html
import re
from typing import NamedTuple

from bimlc.datasets.columns.labels.records import tags_of_records
from bimlc.datasets.formats.raw_table import caseless, tidy
from bimlc.datasets.formats.values import MISSING, QUOTED, is_number, to_number

_GAPS = (MISSING - {"?"}) | {"none", "nil", "nat", "<na>", "(null)", "[null]", r"\n", "-", "–", "—"}
USUAL_SEPARATORS = r"[,;|\n]"
_OPENING = re.compile(r"[(\[（]")
_IN_BRACKETS = r"\((?![\s,;|])[^()\n]*\)|\[[^\[\]\n]*\]|（[^（）\n]*）"
_QUOTED_ITEM = re.compile(rf"(?<![^\s,;|\[({{:])[ub]?({QUOTED})(?=[\s,;|\])}}:]|$)")
# What Python, NumPy, pandas, R and SQL put around a list, and NumPy around each of its items.
_CALL = re.compile(
    r"(?:(?:np\.)?array|(?:frozen)?set|list|tuple|Index|dict_keys)\((.*?)(?:,\s*dtype=.*)?\)"
    r"|(?:c|ARRAY|WrappedArray|ArrayBuffer|Array|List|Seq|Set|Vector)([(\[].*[)\]])|character\(0\)",
    re.DOTALL,
)
_SCALAR = re.compile(rf"np\.\w+\(({QUOTED}|[^()]*)\)")
_ENCLOSED_TAGS = re.compile(r"(?:<[^<>]+>[\s,;|]*)++|(?:\[[^\[\]'\",]+\][\s,;|]*){2,}+")
_PLAIN_LIST = re.compile(r'\["[^"\\]*+"(?:, "[^"\\]*+")*+\]')
_ESCAPE = re.compile(r"\\(x[0-9a-f]{2}|u[0-9a-fA-F]{4}|U000[0-9a-f]{5}|.)")
_CLOSING = {"[": "]", "(": ")", "{": "}"}
_HELD = "\0"  # stands in for a quoted item while the rest is cut
# A list that holds a record or a list, or a record that holds more than numbers.
_RECORDS = re.compile(
    rf"[\[(](\s*{_HELD}\s*,)*\s*(\{{|[\[(]\s*{_HELD})|\{{\s*{_HELD}\s*:(.*:)?\s*[{_HELD}\[{{a]",
    re.DOTALL,
)


class Tag(NamedTuple):
    name: str
    is_quoted: bool = False  # then it is a tag for certain, even if it is named "null"
    weight: float | None = None


def is_gap(text: str) -> bool:
    return caseless(text) in _GAPS and text != "Na"  # sodium


class _Cell(NamedTuple):
    text: str
    skeleton: str  # the text, with `_HELD` for each quoted item
    quoted: list[str]
    separator: str | None
    between: str


def split_tags(text: str, separator: str | None, between: str) -> list[Tag]:
    """By the user's `separator` or else, outside a list, by the pattern `between`.

    Raises a ValueError that says what is wrong with the cell.
    """
    text = text.replace(_HELD, "").strip()
    if is_gap(text):
        return [Tag(tidy(text))] if text else []
    for unwrap in _WRAPPERS:
        text = unwrap(text)
    if _PLAIN_LIST.fullmatch(text):  # the usual case, for speed
        return [Tag(name, True) for name in map(tidy, text[2:-2].split('", "')) if name]
    quoted = [_unescape(item[1:-1]) for item in _QUOTED_ITEM.findall(text)]
    cell = _Cell(text, _QUOTED_ITEM.sub(_HELD, text), quoted, separator, between)
    return next(tags for notation in _NOTATIONS if (tags := notation(cell)) is not None)


def _without_entities(text: str) -> str:
    return html.unescape(text) if text.startswith("&lt;") else text


def _without_excels_returns(text: str) -> str:
    """They stay in a table that pandas has read from a workbook."""
    return text.replace("_x000D_", "").strip()


def _without_call(text: str) -> str:
    if not (call := _CALL.fullmatch(text)):
        return text
    inner = call[1] or call[2] or ""
    return inner if not inner or inner[0] in _CLOSING else text


def _without_scalar_types(text: str) -> str:
    return _SCALAR.sub(r"\1", text) if "np." in text else text


def _each_enclosed(cell: _Cell) -> list[Tag] | None:
    """<red><big>"""
    if not _ENCLOSED_TAGS.fullmatch(cell.text):
        return None
    return [Tag(tidy(name), True) for name in re.findall(r"[<\[](.+?)[>\]]", cell.text)]


def _in_records(cell: _Cell) -> list[Tag] | None:
    """[{"id": 7, "name": "red"}], {"choices": ["red", "big"]} and [("red", 0.9)]"""
    if not _RECORDS.match(cell.skeleton) or not _is_list(cell.skeleton):
        return None
    tags = [Tag(tidy(name), True, weight) for name, weight in tags_of_records(cell.text)]
    return [tag for tag in tags if tag.name]


def _in_brackets(cell: _Cell) -> list[Tag] | None:
    """['red', 'big']"""
    text, skeleton, quoted, separator, _ = cell
    if _is_list(skeleton):
        return _list_items(skeleton, quoted, separator)
    if skeleton[:1] in _CLOSING and (text[1:2] in ("'", '"') or _is_unclosed(skeleton)):
        raise ValueError("This list is not closed. Was the cell cut off?")
    return None


def _each_quoted(cell: _Cell) -> list[Tag] | None:
    """'red', 'big' and "Yes, often", No"""
    if not cell.quoted:
        return None
    if not re.sub(rf"[\s,;|{_HELD}]", "", cell.skeleton):
        return [Tag(name, True) for name in map(tidy, cell.quoted) if name]
    items = _cut(cell.skeleton, cell.separator, cell.between)
    return _with_quoted(items, cell.quoted) if _are_whole(items) else None


def _by_hand(cell: _Cell) -> list[Tag]:
    """red, big"""
    return list(map(Tag, _cut(cell.text, cell.separator, cell.between)))


# Each takes off what a writer has put around the tags.
_WRAPPERS = (_without_entities, _without_excels_returns, _without_call, _without_scalar_types)
# Each gives None for a cell that is not written its way. The first that gives tags decides.
_NOTATIONS = (_each_enclosed, _in_records, _in_brackets, _each_quoted, _by_hand)


def _is_list(skeleton: str) -> bool:
    if len(skeleton) < 2 or _CLOSING.get(skeleton[0]) != skeleton[-1]:
        return False
    inner = skeleton[1:-1]
    if _HELD not in inner and skeleton[-1] in inner.partition(skeleton[0])[0]:
        return False  # as in "(a) this, that (b)"
    # "(no genres listed)" is a tag.
    return skeleton[0] != "(" or not inner or "," in inner or _HELD in inner


def _is_unclosed(skeleton: str) -> bool:
    return skeleton[0] != "(" and "," in skeleton and _CLOSING[skeleton[0]] not in skeleton


def _list_items(skeleton: str, quoted: list[str], separator: str | None) -> list[Tag]:
    inner = skeleton[1:-1]
    if re.search(r"(^|[,\s])[\[{]|(^|,)\s*\([^()]*[,\0]", inner):
        raise ValueError("Its items are lists or records. Write one flat list of tags.")
    if skeleton[0] == "{" and re.match(rf"\s*({_HELD}|\d+)\s*:\s*(\s|[\dtfnTFN\0])", inner):
        return _weighted_keys(inner, quoted)
    words = inner.split()
    is_spaced = not re.search("[,;|]", inner) and all(  # as NumPy prints an array
        word in (_HELD, "...", "True", "False") or is_number(word) or is_gap(word) for word in words
    )
    usual = "," if skeleton[0] == "{" else USUAL_SEPARATORS
    items = words if is_spaced else _cut(inner, None if _HELD in inner else separator, usual)
    if "..." in items:
        raise ValueError("The list was shortened to '...' when it was printed. Export it whole.")
    if not _are_whole(items):
        raise ValueError("Its quotation marks do not enclose whole tags. Check them.")
    return _with_quoted([re.sub(r"^(-?\d+)\.$", r"\1", item) for item in items], quoted)


def _are_whole(items: list[str]) -> bool:
    return all(item == _HELD for item in items if _HELD in item)


def _with_quoted(items: list[str], quoted: list[str]) -> list[Tag]:
    names = iter(quoted)
    tags = [Tag(tidy(next(names)), True) if item == _HELD else Tag(item) for item in items]
    return [tag for tag in tags if tag.name]


def _weighted_keys(inner: str, quoted: list[str]) -> list[Tag]:
    """The tags of a record like {"red": 1, "big": 0}."""
    names, tags = iter(quoted), []
    for entry in cut(inner, ","):
        key, _, value = (part.strip() for part in entry.partition(":"))
        name = tidy(next(names)) if key == _HELD else key
        if is_gap(value):  # as if it were left out
            continue
        if (weight := to_number(value)) is None or not 0 <= weight <= 1:
            raise ValueError("A record of labels must give each of them 0 or 1.")
        tags.append(Tag(name, True, weight))
    return tags


def _cut(text: str, separator: str | None, between: str) -> list[str]:
    if separator is None:
        return cut(text, between)
    return [name for name in map(tidy, text.split(None if separator == " " else separator)) if name]


def cut(text: str, between: str) -> list[str]:
    """At each match of the pattern that is not within brackets."""
    if not _OPENING.search(text):  # the usual case, for speed
        return [name for name in map(tidy, re.split(between, text)) if name]
    parts, start = [], 0
    for match in re.finditer(f"{_IN_BRACKETS}|(?P<between>{between})", text):
        if match["between"]:
            parts.append(text[start : match.start()])
            start = match.end()
    return [name for name in map(tidy, [*parts, text[start:]]) if name]


def _unescape(text: str) -> str:
    def character(escape: re.Match[str]) -> str:
        code = escape[1]
        if len(code) > 1:
            return chr(int(code[1:], 16))
        return " " if code in "ntr" else code

    if "\\" not in text:
        return text
    # JSON writes an emoji as two halves.
    return (
        _ESCAPE.sub(character, text).encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    )
