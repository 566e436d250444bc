"""Each guide's commands, from a built wheel in an environment that is not activated."""

import json
import os
import re
import shlex
import shutil
import subprocess
import sys
import sysconfig
import venv
from itertools import islice
from pathlib import Path

import pandas as pd
import pytest
import yaml
from support import MIRROR, ROOT, blocks, latex_misfits

from bimlc.datasets.catalogue import tib_sid
from bimlc.datasets.catalogue.tar_files import files_in
from bimlc.studies.config.loading import load_config
from bimlc.studies.results.results import load_results


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    """The wheel's own command. Its dependencies are borrowed from this environment."""
    home = tmp_path_factory.mktemp("wheel") / "my env"
    venv.create(home, symlinks=True)
    uv = [sys.executable, "-m", "uv", "--quiet"]
    subprocess.run([*uv, "build", "--wheel", "--out-dir", home.parent, ROOT], check=True)
    (wheel,) = home.parent.glob("*.whl")
    subprocess.run(
        [*uv, "pip", "install", "--no-deps", "--compile", "-p", home / "bin/python", wheel],
        check=True,
    )
    (packages,) = home.glob("lib/*/site-packages")
    for library in Path(sysconfig.get_path("purelib")).iterdir():
        if "bimlc" not in library.name and not (packages / library.name).exists():
            (packages / library.name).symlink_to(library)

    def run(command):
        program, *arguments = shlex.split(command.replace("\\\n", ""))
        variables = os.environ | {
            "PATH": os.defpath,
            "BIMLC_MIRROR": MIRROR or str(ROOT / "data/raw"),
        }
        options = {"capture_output": True, "text": True, "env": variables, "timeout": 600}
        done = subprocess.run([home / "bin" / program, *arguments], **options)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    return run


def test_the_readmes_python_session(installed, folder, public):
    public("emotions")
    (session,) = re.findall(r"```python\n(.*?)```", (ROOT / "README.md").read_text(), re.DOTALL)
    Path("session.py").write_text(session)
    assert re.search(r"emotions( +0\.\d+){2}", installed("python session.py"))


def test_a_shipped_studys_report_and_the_wheels_contents(installed, folder):
    assert "Report: report-extended-ranking-loss" in installed(
        "bimlc report extended --metric ranking_loss"
    )
    page = Path("report-extended-ranking-loss/report.html").read_text()
    assert "Mean ranks by ranking loss, with tuned thresholds, over 10 data sets" in page
    program = "from importlib import metadata; print(*metadata.files('bimlc'))"
    files = {Path(name).name for name in installed(f'python -c "{program}"').split()}
    assert {"LICENSE", "gate.py", "publish.py"} & files == {"LICENSE"}


def test_the_worked_example_ends_in_a_pdf(installed, folder, public, pdflatex):
    for name, language in (
        ("features.py", "python"),
        ("paper.yaml", "yaml"),
        ("paper.tex", "latex"),
    ):
        Path(name).write_text(blocks("paper.md", language)[0])
    run, compiling = blocks("paper.md", "sh")[:2]
    for dataset in yaml.safe_load(Path("paper.yaml").read_text())["studies"]["paper"]["datasets"]:
        public(dataset)
    said = " ".join(installed(run).split())
    assert re.search(
        r"Random features is number \d of 6 by label-ranking.* behind .*Kernel ridge \(−", said
    )
    assert {path.name for path in Path("results/jobs").glob("*/*")} == {"mine"}

    subprocess.run(
        [pdflatex, "-halt-on-error", *compiling.split()[1:]], check=True, stdin=subprocess.DEVNULL
    )
    assert latex_misfits(Path("paper.log")) == ""
    assert Path("paper.log").read_text(errors="replace").count(".pdf Graphic file") == 3

    scores = Path("results/paper/scores.csv").read_text()
    shutil.move("results/paper", "sent")
    installed("bimlc run --config sent/config.yaml")
    assert Path("results/paper/scores.csv").read_text() == scores


def test_own_data(installed, tickets):
    outputs = [installed(command) for command in blocks("own-data.md", "sh")]
    assert "Ranking by micro-F1, with tuned thresholds" in outputs[1]
    assert "Wrote 30 rows to new-predictions.csv" in outputs[-1]
    assert "Saved tickets.bimlc" in installed(outputs[1].splitlines()[-1])


def test_a_users_method_joins_the_papers_tables(installed, folder, yeast):
    Path("prototypes.py").write_text(*blocks("own-method.md", "python"))
    (config,) = blocks("own-method.md", "yaml")
    Path("mine.yaml").write_text(config.replace("standard", "replication"))
    assert "Prototypes (added)" in installed("bimlc run --config mine.yaml --reference")
    assert [path.name for path in Path("results/jobs/yeast").iterdir()] == ["prototypes"]


def test_own_method(installed, tickets, public):
    for dataset in load_config({}).studies["standard-small"].datasets:
        public(dataset)
    Path("prototypes.py").write_text(*blocks("own-method.md", "python"))
    Path("mine.yaml").write_text(*blocks("own-method.md", "yaml"))
    assert "of 20 by label-ranking" in " ".join(installed(*blocks("own-method.md", "sh")).split())
    assert {path.name for path in Path("results/jobs").glob("*/*")} == {"prototypes"}
    study = Path("results/standard-small")
    assert load_results(study).mean("yeast", "prototypes", "micro_f1") > 0.4
    assert '"Prototypes"' in (study / "leaderboard.html").read_text()
    table = (study / "tables/ranking-average-precision.tex").read_text()
    assert "better or worse than Prototypes" in table
    assert r"$^\ddagger$" in table
    assert "edition 2" in table
    verified = installed(blocks("submit.md", "sh")[1].replace("standard", "standard-small"))
    assert ") passes.\n- It follows edition 2, with 12 of its 40 data sets" in verified
    assert "prototypes was refitted on 3 of its 60 cells" in verified

    installed("bimlc fit tickets.csv --labels tags --impute --method prototypes --config mine.yaml")
    with pytest.raises(AssertionError, match="pass the --config that names it"):
        installed("bimlc predict tickets.bimlc new.csv")
    assert "Wrote 30 rows" in installed("bimlc predict tickets.bimlc new.csv --config mine.yaml")


def test_text_model(installed, folder, mirrored):
    """On the first 600 lines of each file."""
    for name in ("train.tsv", "dev.tsv", "test.tsv", "labels.txt"):
        lines = mirrored(f"goemotions/{name}").read_bytes().splitlines(keepends=True)
        Path(name).write_bytes(b"".join(lines[:600]))
    described, _, evaluated = map(installed, blocks("text-model.md", "sh"))
    assert re.search(r"Text, for TF-IDF +'column 1'", described)
    assert "Report: dev-evaluation/report.html" in evaluated
    Path("use.py").write_text(*blocks("text-model.md", "python"))
    likeliest, score, *_ = installed("python use.py").splitlines()
    assert float(score.split()[1].rstrip(",")) == pytest.approx(float(score.split()[-1]), abs=0.07)
    assert likeliest == "['gratitude', 'love']"
    assert float(score.split()[-1]) > 0.38  # always "neutral" gives 0.3


def test_subjects(installed, folder, mirrored):
    """On the archive's first 2,500 records, of which a fifth are the test's."""
    files = files_in(mirrored("tib-sid/records.tar.xz"), tib_sid._RECORD.fullmatch)
    records = pd.DataFrame(tib_sid._record(*file) for file in islice(files, 2500))
    names = {label: own[0] for subjects in records["subjects"] for label, own in subjects.items()}
    pd.Series(names, name="name").to_csv("vocabulary.csv", index_label="id")
    records = records.drop(columns="part").assign(subjects=records["subjects"].map(";".join))
    records[records.index % 5 > 0].to_csv("records.csv", index=False)
    records[::5].to_csv("test.csv", index=False)

    fitted, evaluated, _ = map(installed, blocks("subjects.md", "sh")[1:])
    promised, found = (float(re.search(r"[nN]DCG@5 +([\d.]+)", t)[1]) for t in (fitted, evaluated))
    assert "rerank" in fitted
    assert 20 < found == pytest.approx(promised, abs=4)
    first = pd.read_csv("test-predictions.csv").iloc[0]
    assert [names[label] for label in first["tags"].split(";")] == first["names"].split(";")
    Path("use.py").write_text(*blocks("subjects.md", "python"))
    assert len(re.findall(r"gnd:\S+ +\S.* 0\.\d+", installed("python use.py"))) == 5


def test_molecules(installed, folder, mirrored):
    """On every eighth row."""
    pd.read_csv(mirrored("tox21/tox21.csv.gz"))[::8].to_csv("tox21.csv.gz", index=False)
    Path("split.py").write_text(*blocks("molecules.md", "python"))
    installed("python split.py")
    _, evaluated, predicted = map(installed, blocks("molecules.md", "sh"))
    assert float(re.search(r"Macro-AUC +([\d.]+)", evaluated)[1]) > 68
    assert "Wrote 200 rows" in predicted


def test_photos(pretrained, installed, photos):
    described, fitted, _, _ = map(installed, blocks("photos.md", "sh"))
    assert re.search(r"from images +'photo'", described)
    assert "See their images in photos-suspects.html" in fitted
    for page in ("photos-suspects.html", "later-evaluation/report.html"):
        assert re.search(r'alt="\d+\.jpg" src="data:image/jpeg', Path(page).read_text())
    predicted = pd.read_csv("new-predictions.csv", index_col="photo")[["tiger", "plane", "coral"]]
    assert predicted.index.tolist() == list(photos)
    assert all(
        row[tag] == (tag in photos[name]) for name, row in predicted.iterrows() for tag in predicted
    )
    Path("use.py").write_text(*blocks("photos.md", "python"))
    likeliest = json.loads(installed("python use.py"))
    assert all(likeliest[name] in tags for name, tags in photos.items())
