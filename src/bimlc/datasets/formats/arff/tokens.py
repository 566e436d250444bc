"""Cut a row of ARFF into values: as Weka does, or as other writers mean it."""

import re

from bimlc.datasets.formats.values import QUOTED, is_number

# Weka's tokenizer takes commas and white space alike, and % anywhere for a comment.
_WEKA_TOKEN = re.compile(rf"{QUOTED}|[{{}}]|%.*|[^\x00- ,{{}}%]+")
_SPECIAL = re.compile(r"""['"%]""")
_ESCAPES = {"n": "\n", "t": "\t", "r": "\r"}
_COMMA_FIELD = re.compile(rf"\s*((?:\d+\s+)?(?:{QUOTED})|[^,]*)\s*(?:,|$)")
_BEFORE_SPACED_COMMENT = re.compile(rf"(?:{QUOTED}|[^%]|(?<=\S)%)*+")


def weka_tokens(line: str) -> list[str]:
    """Values keep their quotation marks, and each brace is a token."""
    if line.isascii() and not _SPECIAL.search(line):  # the same, but faster
        return line.replace(",", " ").replace("{", " { ").replace("}", " } ").split()
    return [token for token in _WEKA_TOKEN.findall(line) if token[0] != "%"]


def comma_tokens(line: str) -> list[str]:
    """For writers that do not quote `New York` or `50%`, which Weka would cut."""
    if kept := _BEFORE_SPACED_COMMENT.match(line):
        line = kept[0].strip()
    if line.startswith("{") and line.endswith("}"):
        entries = (entry.split(None, 1) for entry in comma_fields(line[1:-1]))
        return ["{", *(token for entry in entries for token in entry), "}"]
    return comma_fields(line)


def comma_fields(text: str) -> list[str]:
    return [match[1].strip() for match in _COMMA_FIELD.finditer(text) if match[0]]


def ends_in_weight(tokens: list[str]) -> bool:
    return len(tokens) > 3 and (tokens[-3], tokens[-1]) == ("{", "}") and is_number(tokens[-2])


def unquote(text: str) -> str:
    if len(text) > 1 and text[0] in "'\"" and text[-1] == text[0]:
        return re.sub(r"\\(.)", lambda escape: _ESCAPES.get(escape[1], escape[1]), text[1:-1])
    return text
