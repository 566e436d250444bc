import csv
import io

import pytest
from support import compile_latex

from bimlc.plain_text import guard, unguard
from bimlc.reporting.document import Entry, Table
from bimlc.reporting.formats import markdown_text, to_csv, to_markdown, to_text
from bimlc.reporting.latex.tables import to_latex
from bimlc.reporting.latex.text import latex_text

NAMES = [
    "=1+1",
    "@SUM(A1)",
    "a|b *c* <i>d</i>",
    r"\input{x} 50% & $_^~#",
    "[x]",
    "*",
    "two\nlines\x1b[2J",
    "Café ðþ 猫 σ 🙂",
]
TABLE = Table("t", NAMES[3], ["Name", NAMES[2]], [[n, Entry(n, "best")] for n in NAMES], "", NAMES)


def test_markdown_keeps_its_shape():
    text = to_markdown(TABLE)
    rows = [line for line in text.splitlines() if line.startswith("|")]
    assert [row.replace("\\|", "").count("|") for row in rows] == [3] * (len(NAMES) + 2)
    assert r"| a\|b \*c\* \<i\>d\</i\> |" in text


def test_markdown_escapes_an_ampersand_only_where_it_would_start_an_entity():
    assert markdown_text("Li & Guo, &lt; &#60;") == r"Li & Guo, \&lt; \&#60;"


def test_csv_holds_no_formula():
    cells = [cell for row in csv.reader(io.StringIO(to_csv(TABLE))) for cell in row]
    assert not [cell for cell in cells if cell.startswith(("=", "@"))]
    assert set(NAMES) <= set(map(unguard, cells))


@pytest.mark.parametrize("text", ["=a", "'=a", "''+a", " -a", "'a", "-1.5", "\tx", ""])
def test_the_guard_can_be_undone(text):
    assert unguard(guard(text)) == text


def test_the_terminal_gets_no_escape():
    assert "\x1b" not in to_text(TABLE)


def test_latex_compiles(tmp_path, pdflatex):
    assert compile_latex(pdflatex, tmp_path, [to_latex(TABLE)]) == ""
    assert r"$\backslash$input\{x\} 50\% \& \$\_" in to_latex(TABLE)


def test_every_letter_compiles_and_the_usual_ones_are_spelled(tmp_path, pdflatex):
    letters = " ".join(map(chr, range(0xA0, 0x460)))
    assert "!" not in compile_latex(pdflatex, tmp_path, [latex_text(letters)])
    assert "U+" not in latex_text("Łódź, Œuvre, Åse, ΔΩθ")
