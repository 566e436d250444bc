"""Real files of each format, against the sizes that their publishers state."""

import numpy as np
import pytest

from bimlc import read_dataset


@pytest.mark.parametrize(
    ("name", "shape", "cardinality", "n_train"),
    [
        ("corel16k-001/corel16k1.mat", (13766, 500, 153), 2.859, None),
        ("rcv1-s1-top944/rcv1s1.mat", (6000, 944, 101), 2.880, None),
        ("stackex-chemistry/Stackex_chemistry.mat", (6961, 540, 175), 2.109, None),
        ("yahoo-arts-5k/arts.mat", (5000, 462, 26), 1.636, 2000),
        ("yahoo-business-5k/Business.mat", (5000, 438, 30), 1.588, 2000),
        ("yahoo-education-5k/education.mat", (5000, 550, 33), 1.461, 2000),
        ("yahoo-health-5k/Health.mat", (5000, 612, 32), 1.662, 2000),
        ("slashdot/SLASHDOT-F.arff", (3782, 1079, 22), 1.181, None),
        ("langlog/llog.arff", (1460, 1004, 75), 1.180, None),
    ],
)
def test_matrices(mirrored, name, shape, cardinality, n_train):
    data = read_dataset(mirrored(name))
    assert ((*data.X.shape, data.Y.shape[1]), data.n_train) == (shape, n_train)
    assert data.Y.sum(axis=1).mean() == pytest.approx(cardinality, abs=5e-4)


@pytest.mark.parametrize(
    ("files", "options", "facts"),
    [
        (
            [f"goemotions/{part}.tsv" for part in ("train", "dev", "test")],
            {"labels": "column 2", "header": False},
            (54263, 28, 1.176),
        ),
        (
            [f"nlupp-banking/fold{fold}.json" for fold in range(20)],
            {"labels": "intents"},
            (2071, 48, 2.251),  # 2.252 would count a tag that one record lists twice
        ),
    ],
)
def test_texts(mirrored, files, options, facts):
    parts = [read_dataset(mirrored(file), **options) for file in files]
    counts = np.concatenate([part.Y.sum(axis=1) for part in parts])
    names = {name for part in parts for name in part.label_names}
    assert (len(counts), len(names), round(counts.mean(), 3)) == facts
    for part in parts:
        assert (len(part.texts), part.X.shape[1]) == (1, 0)
        assert all("is not a feature" in text or "free text" in text for text in part.notices)
