"""Rows to predict."""

from pathlib import Path

import pandas as pd
import pytest
from data_files import said, write

from bimlc.datasets.columns.schema import Schema
from bimlc.datasets.new_rows import read_new_rows
from bimlc.datasets.options import ReadOptions

FIELD = Path(__file__).parent / "inputs/field"
EMPTY_TEXT = (FIELD / "predict-empty-text.csv").read_text()
ONE_COLUMN = (FIELD / "predict-one-column.csv").read_text()
TEXT = Schema(texts=["text"])


def read(source, schema):
    return read_new_rows(source, schema, ReadOptions(), allow_missing=False)


@pytest.mark.parametrize(
    ("name", "content", "texts"),
    [
        ("a.csv", EMPTY_TEXT, ["pay the invoice", "", "app crash now"]),
        ("a.csv", ONE_COLUMN, ["pay the invoice, please", "app crash, again"]),
        ("a.csv", "text\nred; or blue\ngreen\nblack\n", ["red; or blue", "green", "black"]),
        ("a.csv", 'Text\n\na\n \n"b, c"\n""\n\n', ["", "a", "", "b, c", ""]),
        ("a.csv", 'text\n"Fine" she said\ntext\n', ['"Fine" she said', "text"]),
        ("a.csv", "text,note\na,\n,\nb,\n", ["a", "", "b"]),
        ("a.jsonl", '{"text": "a"}\n{}\n{"text": ""}\n', ["a", "", ""]),
        ("a.txt", "a, b\n\nc, d\n\n", ["a, b", "", "c, d"]),
    ],
)
def test_each_row_of_text_is_kept_with_its_number(tmp_path, name, content, texts):
    rows = read(write(tmp_path, name, content), TEXT)
    assert rows.texts == {"text": texts}
    assert rows.identifiers == {"row": [str(i + 1) for i in range(len(texts))]}


def test_an_empty_row_of_numbers_is_skipped_but_counted(tmp_path):
    rows = read(write(tmp_path, "a.csv", "x,z\n1,2\n,\n3,4\n,\n"), Schema(["x", "z"]))
    assert (rows.X.tolist(), rows.identifiers) == ([[1, 2], [3, 4]], {"row": ["1", "3"]})
    assert "line 3" in said(rows)


def test_a_model_of_numbered_columns_expects_no_header(tmp_path):
    rows = read(write(tmp_path, "a.tsv", "hello\t1\nbye\t2\n"), Schema(texts=["column 1"]))
    assert rows.texts == {"column 1": ["hello", "bye"]}


@pytest.mark.parametrize(
    ("trained", "given", "matched"),
    [
        (["1", "2"], ["1", "1.0", "01", "2,0", "3"], [0, 0, 0, 1, None]),
        (["01", "2.0"], [1, 2.0], [0, 1]),
        (["01", "1"], ["1", "01", "1.0"], [1, 0, None]),
        (["12345678901234567890"], ["12345678901234567891"], [None]),
        (["AA", "Aa", "b"], ["Aa", "B", "aa"], [1, 2, None]),
    ],
)
def test_a_category_matches_however_its_number_is_spelled(trained, given, matched):
    rows = read(pd.DataFrame({"c": given}), Schema(["c"], {"c": trained}))
    assert [row.argmax() if row.any() else None for row in rows.X] == matched
    assert ("did not occur in training" in said(rows)) == (None in matched)
