"""The kinds of file in inputs/exports, in other spellings and formats, and their lookalikes."""

import zipfile
from datetime import datetime, time, timedelta
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pytest
from data_files import FORMS, said, saved_as, tags_of, write

from bimlc import DatasetError, read_dataset
from bimlc.datasets.new_rows import read_labelled_rows, read_new_rows
from bimlc.datasets.options import ReadOptions
from bimlc.datasets.read import read_with_schema
from bimlc.datasets.training import read_for_training

EXPORTS = Path(__file__).parent / "inputs/exports"
TEXTS = pd.read_csv(EXPORTS / "choices.csv")["text"].tolist()
HOURS = [0.5, 1.5, 2.5, 3.5, 4.5, 5.5]
LISTS = [["billing"], ["bug"], ["billing", "bug"], ["idea"], ["billing", "bug"], ["idea"]]
SETS = list(map(set, LISTS))
CLEAN = pd.DataFrame({"text": TEXTS, "hours": HOURS, "tags": list(map(";".join, LISTS))})
FLAGS = CLEAN["tags"].str.get_dummies(";")
LONG = CLEAN.assign(tags=LISTS).explode("tags").rename_axis("number").reset_index()


@pytest.fixture(params=FORMS)
def saved(request, tmp_path):
    return lambda frame: saved_as(request.param, frame, tmp_path)


def assert_clean(data):
    assert (tags_of(data), data.texts, data.known) == (SETS, {"text": TEXTS}, None)
    assert (data.feature_names, data.X[:, 0].tolist()) == (["hours"], HOURS)


def tagged(cells):
    return pd.DataFrame({"x": np.sin(np.arange(len(cells))), "tags": cells})


@pytest.mark.parametrize(
    "frame",
    [
        LONG.drop(columns="number"),
        LONG.rename(columns={"number": "ticket_id"}).iloc[[0, 1, 2, 4, 5, 7, 6, 3]],
        LONG.rename(columns={"number": "ticket_id"}).assign(id=range(8), confidence=np.r_[:8] / 9),
        LONG.rename(columns={"number": "doc_id"}).assign(SEQ_NUM=[1, 1, 1, 2, 1, 1, 2, 1]),
        LONG.drop(columns="number").assign(tag_id=LONG["tags"].factorize()[0]),
    ],
)
def test_a_row_for_each_tag(saved, frame):
    assert_clean(data := read_dataset(saved(frame), "tags"))
    assert "8 rows give 6" in said(data)


@pytest.mark.parametrize(
    "key",
    [
        *({name: LONG["number"]} for name in ("item_id", "TICKETID", "qid", "Case No.")),
        {"item": "T" + LONG["number"].astype(str)},
    ],
)
def test_an_identifier_is_enough_and_a_tag_may_hold_a_comma(key):
    frame = LONG[["hours", "tags"]].assign(**key).replace({"bug": "Yes, a bug"})
    assert tags_of(read_dataset(frame, "tags"))[2] == {"billing", "Yes, a bug"}


@pytest.mark.parametrize(
    "frame",
    [
        LONG[["number", "hours", "tags"]],
        LONG[["tags"]].assign(colour=list("abccdeef")),
        LONG.assign(hours=np.r_[:8] / 3),
        LONG.assign(id=range(8)).drop(columns="number"),
        LONG.assign(
            user_id=LONG["number"],
            text=[f"{text} too" * (i + 1) for i, text in enumerate(LONG["text"])],
        ),
        LONG.replace({"idea": "idea;bug"}),
        LONG[["hours", "tags"]].assign(patient_id=LONG["number"], weight=np.r_[70:78]),
        tagged([f"t{i}" for i in range(12)]).assign(x=["see the attachment", "please call me"] * 6),
        pd.concat([LONG] * 4),
        pd.concat([LONG, tagged(["a"] * 40).assign(text=[f"the text {i}" for i in range(40)])]),
    ],
)
def test_other_rows_stay_apart(frame):
    assert len(read_dataset(frame, "tags").Y) == len(frame)


def test_tags_under_merged_cells(saved):
    frame = LONG.rename(columns={"number": "ticket_id"})
    frame = frame.drop(columns="tags").mask(frame.duplicated("text")).assign(tags=frame["tags"])
    assert_clean(read_dataset(saved(frame), "tags"))


@pytest.mark.parametrize(("answer", "rows"), [("applies", 18), ("Confidence", 15), ("label", 15)])
def test_rows_that_say_no_to_their_tag_are_not_taken_for_yes(answer, rows):
    frame = CLEAN[["text"]].join(FLAGS).melt("text", var_name="tags", value_name=answer)[:rows]
    with pytest.raises(DatasetError, match=f"'{answer}' seems to say whether"):
        read_dataset(frame, "tags")
    assert len(read_dataset(frame, "tags", columns={answer: "number"}).Y) == rows


def test_columns_of_0_and_1_are_never_merged():
    frame = LONG[["text"]].join(pd.get_dummies(LONG["tags"]))
    assert len(read_dataset(frame, 3).Y) == 8


def in_two_columns(first, second):
    frame = CLEAN.iloc[:, :2].assign(**{first: [tags[0] for tags in LISTS]})
    frame[second] = [tags[1] if tags[1:] else None for tags in LISTS]
    frame.loc[4, [first, second]] = ["bug", "billing"]
    return frame


@pytest.mark.parametrize("second", ["tags.1", "tags...4", "tags_2", "tags 2"])
def test_repeated_columns(saved, second):
    for labels in ("tags", ["tags", second], 2):
        assert_clean(read_dataset(saved(in_two_columns("tags", second)), labels))


@pytest.mark.parametrize("name", ["tag{}", "tag_{}", "Genre {}", "dx0{}", "Topic ({})"])
@pytest.mark.parametrize("start", [0, 1])
def test_the_first_of_numbered_columns_stands_for_all(name, start):
    first, second = name.format(start), name.format(start + 1)
    assert_clean(read_dataset(in_two_columns(first, second), first))


def test_a_numbered_column_that_training_took_as_a_feature_stays_one():
    frame, options = in_two_columns("tag1", "tag2"), ReadOptions("tag1", {"tag2": "category"})
    data, _ = read_with_schema(frame, options, [frame])
    assert tags_of(data) == [{tag} for tag in frame["tag1"]] * 2


def test_the_next_question_is_not_pooled_with_one_that_holds_lists():
    frame = CLEAN.rename(columns={"tags": "Q1"}).assign(Q2=["idea", "idea", *["bug"] * 4])
    assert tags_of(read_dataset(frame, "Q1")) == SETS


def test_a_column_for_each_option_that_holds_its_name(saved):
    options = FLAGS.apply(lambda column: column.map({1: column.name}))
    for names in (list(FLAGS), ["Q1", "Q2", "Q3"]):
        assert_clean(
            read_dataset(saved(CLEAN.iloc[:, :2].join(options.set_axis(names, axis=1))), names)
        )


@pytest.mark.parametrize("question", ["Which apply?", "Question 3"])
@pytest.mark.parametrize("marks", [list(FLAGS), "123"])
def test_a_question_that_is_named_only_above_its_first_option(tmp_path, question, marks):
    lines = [f"Respondent ID,text,hours,{question},,", ",Open-Ended Response,,billing,bug,idea"]
    for number, (text, hours, tags) in enumerate(zip(TEXTS, HOURS, LISTS, strict=True)):
        cells = (mark * (name in tags) for name, mark in zip(FLAGS, marks, strict=True))
        lines.append(f"{number},{text},{hours},{','.join(cells)}")
    path = write(tmp_path, "a.csv", "\n".join(lines))
    for source in (path, pd.read_csv(path)):
        assert_clean(data := read_dataset(source, question))
    _, schema = read_with_schema(path, ReadOptions(question))
    _, Y, _ = read_labelled_rows(path, schema, ReadOptions(), True, data.label_names)
    assert Y.tolist() == data.Y.tolist()


def test_ratings_under_one_question_stay_numbers(tmp_path):
    content = "Respondent ID,Rate us,,tags\n,speed,price,Response\n1,5,4,a\n2,5,4,b\n3,5,4,a\n"
    assert read_dataset(write(tmp_path, "a.csv", content), "tags").X.tolist() == [[5, 4]] * 3


@pytest.mark.parametrize("form", ["{}", ";#{};#"])
def test_sharepoints_separator_and_hashtags(form):
    cells = [form.format(";#".join(tags)) for tags in LISTS]
    assert_clean(read_dataset(CLEAN.assign(tags=cells), "tags"))
    assert read_dataset(tagged(["#a;#b", "a"]), "tags").label_names == ["#a", "#b", "a"]


def test_an_sql_clients_rule_and_count_are_no_rows(tmp_path):
    header, rows = CLEAN.to_csv(index=False).split("\n", 1)
    content = f"{header}\n----,-----,----\n{rows}\n(6 rows affected)\n"
    assert_clean(read_dataset(write(tmp_path, "a.csv", content), "tags"))


def test_other_columns_may_repeat_too(tmp_path):
    content = "id,Sprint,Labels,Sprint,Labels,id\n1,a,7,b,9,1\n2,b,9,,,2\n"
    data = read_dataset(write(tmp_path, "a.csv", content), "Labels")
    assert (tags_of(data), data.feature_names[-1]) == ([{"7", "9"}, {"9"}], "Sprint.1=b")


def test_a_follow_up_question_is_no_repeat():
    frame = CLEAN.rename(columns={"tags": "Q3"}).assign(**{"Q3.1": ["often", "rarely"] * 3})
    assert tags_of(read_dataset(frame, "Q3")) == SETS


def test_columns_of_two_words_are_not_pooled():
    frame = CLEAN.iloc[:, :2].join(FLAGS.replace({1: "high", 0: "low"}))
    with pytest.raises(DatasetError, match="must be 0 or 1"):
        read_dataset(frame, 3)


@pytest.mark.parametrize(
    "copy",
    [
        FLAGS,
        FLAGS.add_prefix("is_").astype(bool),
        FLAGS.add_prefix("tag: ").replace({1: "x", 0: None}),
    ],
)
def test_labels_that_are_given_twice(saved, copy):
    source = saved(CLEAN.join(copy))
    assert_clean(read_dataset(source, "tags"))
    for data in (read_dataset(source, list(copy)), read_for_training(source, ReadOptions(3))[0]):
        assert (data.feature_names, list(data.texts)) == (["hours"], ["text"])


def test_a_second_copy_can_be_asked_for_and_a_lookalike_stays():
    assert "bug" in read_dataset(CLEAN.join(FLAGS), "tags", columns={"bug": "number"}).feature_names
    assert read_dataset(CLEAN.join(FLAGS[::-1].reset_index(drop=True)), "tags").X.shape[1] == 4


@pytest.mark.parametrize("separator", [";", "; ", "|", "\n", ",", ", "])
@pytest.mark.parametrize("option", ["Yes, about billing", "Over $1,000", "Fees (cards, bills)"])
def test_options_that_hold_commas(separator, option):
    names = {"billing": option, "bug": "Faults", "idea": "Ideas"}
    lists = [[names[tag] for tag in tags] for tags in LISTS]
    assert tags_of(read_dataset(tagged(list(map(separator.join, lists))), "tags")) == list(
        map(set, lists)
    )


@pytest.mark.parametrize(
    "cells",
    [
        ["a, b", "a;c", "b", "a, b", "c|b"],
        ["a, b; c", "a, b", "a", "b"],
        ["a, b", "c;d", "e,f"],
        ["A, b", "A, C", "B", "A, b, C"],
        [*["a, b", "c, d"] * 10, "a;d"],
    ],
)
def test_a_typists_separators_may_be_mixed(cells):
    assert {len(name) for name in read_dataset(tagged(cells), "tags").label_names} == {1}


@pytest.mark.parametrize(
    "form", ["{}::0.5", "{}::2.0", "{}:0.5", "{}=1.0", "{} (0.25)", "{} (80%)", "{}[0.5]"]
)
def test_weights(tmp_path, form):
    cells = [",".join(map(form.format, tags)) for tags in LISTS]
    assert_clean(read_dataset(CLEAN.assign(tags=cells), "tags"))
    if " " not in form:
        lines = "".join(f"{cell}\t{text}\n" for cell, text in zip(cells, TEXTS, strict=True))
        assert tags_of(read_dataset(write(tmp_path, "a.txt", lines))) == SETS


def test_scores_for_every_label_are_refused():
    with pytest.raises(DatasetError, match="a score for every label"):
        read_dataset(tagged(["a:0.9,b:0.1", "a:0.2,b:0.7"]), "tags")


@pytest.mark.parametrize(
    "names",
    [
        ["python:3.8", "java:1.8"],
        ["v:0.1", "v:0.2"],
        ["GO:0008150", "priority::1"],
        ["250.0", "250.00"],
        ["250.0", "250"],
        ["401.9", "038.0"],
        ["007", "7"],
    ],
)
@pytest.mark.parametrize("form", ["{};{}", "{{{},{}}}", "[{}, {}]"])
def test_codes_keep_their_spelling(tmp_path, names, form):
    path = saved_as("csv", tagged([form.format(*names), *names]), tmp_path)
    assert tags_of(read_dataset(path, 1)) == [set(names), {names[0]}, {names[1]}]


def test_two_versions_in_one_row_are_no_weights():
    assert len(read_dataset(tagged(["api:1.0,api:0.9", "sdk:0.5"]), "tags").label_names) == 3


def test_one_code_in_each_row():
    assert read_dataset(tagged(["038.9", "250.0"]), "tags").label_names == ["038.9", "250.0"]
    with pytest.raises(DatasetError, match="--tag-separator"):
        read_dataset(frame := tagged(["401.9", "250.0"]), "tags")
    assert read_dataset(frame, "tags", tag_separator=";").label_names == ["250.0", "401.9"]


def test_a_programs_floats_are_whole_numbers():
    assert read_dataset(tagged(["[3.0, 17.0]", "[3]"]), "tags").label_names == ["17", "3"]


@pytest.mark.parametrize("form", ["csv", "parquet", "jsonl", "frame"])
def test_tags_as_records(tmp_path, form):
    records = [[{"id": len(tag), "name": tag, "colour": "f00"} for tag in tags] for tags in LISTS]
    for cells in (records, [{"nodes": own} for own in records]):
        assert_clean(read_dataset(saved_as(form, CLEAN.assign(tags=cells), tmp_path), "tags"))


@pytest.mark.parametrize("form", ["csv", "parquet", "jsonl", "frame"])
@pytest.mark.parametrize("as_null", [False, True])
def test_a_record_that_says_no_to_some_labels_leaves_the_unlisted_unknown(tmp_path, form, as_null):
    records = FLAGS.to_dict("records")
    del records[0]["idea"], records[2]["bug"]
    records = [dict.fromkeys(FLAGS) | own for own in records] if as_null else records
    source = saved_as(form, CLEAN.assign(tags=records), tmp_path)
    data = read_dataset(source, "tags")
    assert np.argwhere(~data.known).tolist() == [[0, 2], [2, 1]]
    assert tags_of(data) == [*SETS[:2], {"billing"}, *SETS[3:]]
    assert read_dataset(source, "tags", empty_labels="absent").known is None


@pytest.mark.parametrize("form", ["csv", "jsonl", "frame"])
def test_a_records_names_in_another_case_are_merged_with_a_notice(tmp_path, form):
    records = FLAGS.to_dict("records")
    records[3] = {f" {name.title()}": answer for name, answer in records[3].items()}
    del records[0]["idea"]
    data = read_dataset(saved_as(form, CLEAN.assign(tags=records), tmp_path), "tags")
    assert tags_of(data) == SETS
    assert "'bug' and 'Bug'" in said(data)


@pytest.mark.parametrize("form", ["csv", "parquet", "jsonl", "frame"])
def test_records_that_only_ever_say_yes(tmp_path, form):
    chosen = [dict.fromkeys(tags, True) for tags in LISTS]
    marked = [
        [{"name": n} | ({"selected": True} if n in own else {}) for n in FLAGS] for own in SETS
    ]
    for cells in (chosen, marked):
        assert_clean(read_dataset(saved_as(form, CLEAN.assign(tags=cells), tmp_path), "tags"))


@pytest.mark.parametrize("separator", [",", ", ", ";", "|", " "])
def test_choices_as_codes(saved, separator):
    codes = [separator.join(own) for own in ("12", "3", "23", "1", "13", "2")]
    data = read_dataset(saved(CLEAN[["tags"]].assign(c=codes)), "tags")
    assert data.feature_names == ["c=1", "c=2", "c=3"]
    assert data.X[:3].tolist() == [[1, 1, 0], [0, 0, 1], [0, 1, 1]]


@pytest.mark.parametrize(
    "cells", ["1,5 2,5 3,5 4,5 5 1", "1,2 3,3 2,3 1 2 3", "0,25 1,75 7,1 1 2 3"]
)
def test_decimal_commas_are_no_choices(cells):
    data = read_dataset(CLEAN[["tags"]].assign(c=cells.split()), "tags")
    assert data.X[:, 0].tolist() == list(map(float, cells.replace(",", ".").split()))


@pytest.mark.parametrize(
    "rows",
    [
        [["Describe the problem", "How long?", "Select all that apply"]],
        [["string", "float", "string"]],
        [[None, "[h]", None]],
        [["text", "hours", "tags"]],
        [["What?", "Hours", "Is it billing or a bug"], [f'{{"ImportId":"QID{j}"}}' for j in "123"]],
    ],
)
def test_more_rows_of_header(saved, rows):
    frame = pd.concat([pd.DataFrame(rows, columns=CLEAN.columns), CLEAN.astype(str)])
    assert_clean(read_dataset(saved(frame), "tags"))


def test_a_survey_that_was_saved_again_with_an_index(tmp_path):
    pd.read_csv(EXPORTS / "extra-header-rows.csv").to_csv(tmp_path / "a.csv")
    assert tags_of(read_dataset(tmp_path / "a.csv", "Q3")) == SETS


@pytest.mark.parametrize("question", ["Which apply?", "Topics - Selected Choice", "Why? (any)"])
def test_questions_above_texts_and_tags_alone(question):
    frame = pd.concat([pd.DataFrame([{"text": "Tell us", "tags": question}]), CLEAN.iloc[:, ::2]])
    assert tags_of(read_dataset(frame, "tags")) == SETS


def test_a_first_row_that_is_merely_odd_is_data():
    with pytest.raises(DatasetError, match="row 1: column 'hours'"):
        read_dataset(CLEAN.assign(hours=["some", *HOURS[1:]]), "tags")
    frame = CLEAN.assign(hours=[None, *HOURS[1:]], tags=["rare", *CLEAN["tags"][1:]])
    assert len(read_dataset(frame, "tags").Y) == 6


def test_a_total_of_labels_and_numbers(saved):
    frame = CLEAN.iloc[:, :2].join(FLAGS)
    for total in (frame.iloc[:, 1:].sum().to_dict(), {"text": "Mean", **FLAGS.mean().round(3)}):
        parts = [frame, pd.DataFrame([total], columns=frame.columns)]
        for in_order in (parts, parts[::-1], [parts[1], *parts]):
            assert_clean(read_dataset(saved(pd.concat(in_order)), 3))


@pytest.mark.parametrize(
    ("name", "later", "tags"),
    [
        ("long-table.csv", "ticket,text,by,tag\nT1,a,me,bug\nT1,a,you,idea\n", {"bug", "idea"}),
        ("repeated-columns.csv", "Summary,Labels,Labels,Labels\na,bug,,idea\n", {"bug", "idea"}),
        ("repeated-columns.csv", "Summary,Labels\na,bug\n", {"bug"}),
        ("comma-in-options.csv", 'text,answer\na,"Yes, about billing"\n', {"Yes, about billing"}),
        ("codes.csv", "text,codes\na,{250.0}\n", {"250.0"}),
    ],
)
def test_a_short_later_file_is_read_as_training_was(tmp_path, name, later, tags):
    path, options = write(tmp_path, "b.csv", later), ReadOptions(later.split()[0].split(",")[-1])
    data, schema = read_with_schema(EXPORTS / name, options, [path])
    assert tags_of(data)[6:] == [tags]
    _, Y, _ = read_labelled_rows(path, schema, ReadOptions(), True, data.label_names)
    assert Y.tolist() == data.Y[6:].tolist()


def test_rows_to_predict_may_have_more_header_too():
    _, schema = read_with_schema(path := EXPORTS / "extra-header-rows.csv", ReadOptions("Q3"))
    rows = read_new_rows(pd.read_csv(path), schema, ReadOptions(), True)
    assert (rows.X[:, 0].tolist(), rows.positions[0]) == (HOURS, 2)


@pytest.mark.parametrize("form", ["csv", "xlsx", "parquet", "frame"])
def test_durations_are_days_in_any_format(tmp_path, form):
    seconds = np.array([-60, 0, 90.5, 86400, 200000, np.nan])
    source = saved_as(form, CLEAN.assign(hours=pd.to_timedelta(seconds, "s")), tmp_path)
    np.testing.assert_allclose(read_dataset(source, "tags").X[:, 0], seconds / 86400)


def workbook(tmp_path, cells, old=b"", new=b""):
    """With a column `x` of these cells, and with a change to the sheet's XML."""
    book = openpyxl.Workbook()
    for row in [["z", "x", "tags"], *([0.5, cell, "a"] for cell in cells)]:
        book.active.append(row)
    book.save(tmp_path / "b.xlsx")
    with (
        zipfile.ZipFile(tmp_path / "b.xlsx") as source,
        zipfile.ZipFile(tmp_path / "a.xlsx", "w") as copy,
    ):
        for name in source.namelist():
            copy.writestr(name, source.read(name).replace(old, new))
    return tmp_path / "a.xlsx"


def test_a_sheets_times_are_days(tmp_path):
    path = workbook(tmp_path, [time(6), timedelta(hours=36), datetime(1900, 1, 2, 18)])
    assert read_dataset(path, "tags").X[:, 1].tolist() == [0.25, 1.5, 2.75]


def test_excels_escapes(tmp_path):
    path = workbook(tmp_path, ["a_x000D_b_x000a_c", "pos_x0041_"])
    assert read_dataset(path, "tags", columns={"x": "text"}).texts["x"] == ["a\rb\nc", "pos_x0041_"]


@pytest.mark.parametrize("stored", [b"", b"<v />", b"<v>0</v>"])
def test_a_formula_without_a_value_is_refused_unless_ignored(tmp_path, stored):
    path = workbook(tmp_path, [1, "=A3*2"], b"<v />", stored)
    with pytest.raises(DatasetError, match=r"line 3: column 'x' holds '=A3\*2'"):
        read_dataset(path, "tags")
    assert read_dataset(path, "tags", columns={"x": "ignore"}).feature_names == ["z"]


@pytest.mark.parametrize(
    "total", ["=SUM(B2:B3)", "=AVERAGE($B$2:$B$3)", "=SUBTOTAL(109,Table1[x])"]
)
def test_a_total_that_was_never_computed_is_left_out(tmp_path, total):
    assert read_dataset(workbook(tmp_path, [1, 2, total]), "tags").X[:, 1].tolist() == [1, 2]
    with pytest.raises(DatasetError, match="No program has computed"):
        read_dataset(workbook(tmp_path, [1, 2, "=SUM(A2:A4)"]), "tags")


@pytest.mark.parametrize(
    ("stored", "value"), [(b"><f>A3</f><v>0.5</v>", 0.5), (b' t="str"><f>A3</f><v></v>', np.nan)]
)
def test_a_computed_formula_is_its_value(tmp_path, stored, value):
    path = workbook(tmp_path, [1, "=A3"], b"><f>A3</f><v />", stored)
    np.testing.assert_array_equal(read_dataset(path, "tags").X[:, 1], [1, value])


@pytest.mark.parametrize(
    "cells",
    [
        [45294, 45292, 45293.5],
        ["45294", "45292", "45293,5"],
        [45294, datetime(2024, 1, 1), datetime(2024, 1, 2, 23)],
        ["31.01.2024", 45292, 45300],
    ],
)
def test_time_takes_excels_serial_dates(tmp_path, cells):
    data, _ = read_with_schema(workbook(tmp_path, cells), ReadOptions("tags", time="x"))
    assert data.times.tolist() == [2, 0, 1]


def test_a_stale_count_with_no_plain_reading_is_refused(tmp_path):
    content = (EXPORTS / "stale-count.arff").read_text().replace("fish numeric", "fish {0,1}")
    with pytest.raises(DatasetError, match=r"'-C 2' .* points at numbers"):
        read_dataset(write(tmp_path, "a.arff", content))
