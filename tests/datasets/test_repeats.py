"""Rows that repeat each other, and rows that a model was trained on."""

import numpy as np
import pandas as pd
import pytest
from leaky_data import customers, messages, survey, tickets
from scipy import sparse

from bimlc.datasets.dataset import full_digest, load_dataset, save_dataset, take_rows
from bimlc.datasets.formats.values import words
from bimlc.datasets.leaks.fingerprints import row_fingerprints
from bimlc.datasets.leaks.numbered_words import numbered_words
from bimlc.datasets.leaks.repeats import find_repeats
from bimlc.datasets.leaks.trained_rows import training_fingerprints, were_trained_on
from bimlc.datasets.options import ReadOptions
from bimlc.datasets.read import read_with_schema
from bimlc.datasets.training import read_for_training

OPTIONS = ReadOptions("tags")
REWRITTEN = {
    "the same": lambda text, _: text,
    "a reply mark": lambda text, _: f"Re: {text}",
    "case and spacing": lambda text, _: text.upper().replace(" ", "  "),
    "a signature": lambda text, _: f"{text}! Sent from my phone",
    "a quotation": lambda text, answer: f"{answer}\nOn Monday, Ann wrote:\n> {text}",
}


def read(*frames, options=OPTIONS):
    return read_for_training(pd.concat(frames, ignore_index=True), options)[0]


@pytest.mark.parametrize("n_repeated", [3, 200])
@pytest.mark.parametrize("how", REWRITTEN)
def test_repeated_texts(how, n_repeated):
    first = tickets(400)
    again = first[:n_repeated].copy()
    again["text"] = list(map(REWRITTEN[how], again.text, messages(n_repeated, seed=1)))
    data = read(first, again)
    assert data.repeats.tolist() == [*range(400), *range(n_repeated)]
    assert data.notices == [
        f"{n_repeated} of the {400 + n_repeated} rows repeat an earlier one, exactly or nearly, "
        "as row 401 does row 1. Such rows stay in one fold."
    ]


@pytest.mark.parametrize("how", REWRITTEN)
def test_real_texts_of_which_half_are_repeated(mirrored, how):
    options = ReadOptions("column 2", header=False)
    texts = read_with_schema(mirrored("goemotions/dev.tsv"), options)[0].texts["column 1"]
    again = map(REWRITTEN[how], texts[:200], texts[400:])
    repeats = find_repeats(np.empty((600, 0)), {"text": [*texts[:400], *again]})
    assert np.sum(repeats[:200] == repeats[400:]) >= 190
    assert len(set(repeats[:400])) >= 396


def test_texts_without_spaces():
    letters = np.random.default_rng(0).integers(0x4E00, 0x5000, (100, 15))
    texts = ["".join(map(chr, row)) for row in letters]
    repeats = find_repeats(np.empty((101, 0)), {"text": [*texts, f"谢谢您的来信{texts[7]}"]})
    assert repeats.tolist() == [*range(100), 7]


@pytest.mark.parametrize(
    "exported",
    [
        lambda rows: rows,
        lambda rows: rows.round(2),
        lambda rows: rows.astype({"use0": "float32"}).assign(plan=rows.plan.str.upper()),
        lambda rows: rows.assign(age=rows.age + 1),
        lambda rows: rows.assign(use3=np.nan),
    ],
)
def test_records_that_were_exported_again(exported):
    first = customers()
    assert read(first, exported(first[:40])).repeats.tolist() == [*range(300), *range(40)]


@pytest.mark.parametrize(
    "frame",
    [
        tickets(1000),
        customers(1000),
        survey(60, 3),
        survey(1000, 5),
        survey(1000, 10),
        survey(1000, 4).assign(**{f"copy{j}": lambda rows: rows.q0 + 1 for j in range(20)}),
        customers(1000)[["age", "plan", "tags"]],
        tickets().assign(text=lambda rows: "Dear team, " + rows.text + f" {messages(1, 9)[0]}" * 4),
        tickets().assign(text=lambda rows: rows.text.mask(rows.index < 60, "see the attachment")),
        tickets().assign(text=lambda rows: rows.text.mask(rows.index < 10, "")),
    ],
)
def test_chance_templates_and_stock_texts_make_no_repeats(frame):
    data = read(frame)
    assert (data.repeats, data.notices) == (None, [])


def test_sparse_rows_repeat_as_dense_ones_do():
    X = (np.random.default_rng(0).random((200, 500)) < 0.04).astype(float)
    X = np.vstack([X, X[:5]])
    X[-1, 0] = 1 - X[-1, 0]
    for stored in (X, sparse.csr_array(X)):
        assert find_repeats(stored, {}).tolist() == [*range(200), *range(5)]


def test_a_given_split_is_kept():
    frame = tickets().assign(day=np.arange(300) // 10)
    data, _ = read_for_training(frame[:200], OPTIONS, [frame[190:]])
    assert (data.n_train, data.repeats.tolist()) == (200, [*range(200), *range(190, 300)])
    assert data.notices == [
        "10 of the 110 test rows repeat a training row, exactly or nearly. They are not scored."
    ]
    data = read(frame, frame[:2], options=ReadOptions("tags", time="day"))
    assert data.notices[-1].endswith("as row 301 does row 1. Only the earliest is scored.")


def test_repeats_that_tie_groups_together_are_named():
    frame = tickets(60).assign(author=np.arange(60) // 10)
    frame.loc[[10, 20], "text"] = frame.loc[[0, 11], "text"].to_numpy()
    data, _ = read_for_training(frame, ReadOptions("tags", group="author"))
    assert "the 6 groups count as 4, of which the largest has 30 rows" in " ".join(data.notices)


def test_repeats_are_stored_and_follow_their_rows(tmp_path):
    frame = pd.concat([tickets(50), tickets(50)[:2]], ignore_index=True)
    data, plain = read(frame), read_with_schema(frame, OPTIONS)[0]
    save_dataset(tmp_path / "data.npz", data)
    assert take_rows(load_dataset(tmp_path / "data.npz"), [51, 3]).repeats.tolist() == [1, 3]
    assert plain.repeats is None
    assert full_digest(plain) != full_digest(data)


def test_fingerprints_never_change():
    X = np.array([[0.1, 0, np.nan], [0.1, 0, 2], [2**24 + 1, 0, 0]])
    texts = {"text": ["Pay the invoice", "Pay the invoice", ""]}
    expected = [17534854894504722965, 14991932639233395875, 10398441108537435128]
    assert row_fingerprints(X, texts).tolist() == expected
    respelled = {"text": ["RE: pay  the invoice", "Fwd: Pay the invoice\n", " "]}
    X[0, 0] = np.float32(0.1)
    assert row_fingerprints(sparse.csr_array(X), respelled).tolist() == expected


def seen(training, *new):
    rows = read_with_schema(pd.concat(new), OPTIONS)[0]
    trained = training_fingerprints(read(training))
    return were_trained_on(row_fingerprints(rows.X, rows.texts), trained).tolist()


@pytest.mark.parametrize("make", [tickets, customers])
def test_training_rows_are_known_again(make):
    old, new = make(), make(100, seed=1)
    for training in (old, pd.concat([old, old[:200]], ignore_index=True)):
        assert seen(training, new) == [False] * 100
        assert seen(training, new, old[:1]) == [False] * 100 + [True]
        assert seen(training, old[150:]) == [True] * 150


@pytest.mark.parametrize("n_questions", [2, 4, 5, 7])
def test_rows_of_a_coarse_table_are_not_taken_for_training_rows(n_questions):
    training = survey(300, n_questions)
    assert seen(training, survey(200, n_questions, seed=1)) == [False] * 200
    assert seen(training, training[::-1]) == [True] * 300


@pytest.mark.parametrize("seed", range(5))
def test_words_are_numbered_as_if_each_text_were_cut_alone(seed):
    rng = np.random.default_rng(seed)
    letters = [*"aAbß_1 .<-\n\x1f\xa0éİΣﬁ½猫ก", "\u0301", "\u0338", "\ud800"]
    texts = ["".join(rng.choice(letters, rng.integers(12))) for _ in range(500)]
    known = {}
    expected = [[known.setdefault(word, len(known)) for word in words(text)] for text in texts]
    numbers, starts = numbered_words(texts)
    assert [row.tolist() for row in np.split(numbers, starts[1:-1])] == expected
