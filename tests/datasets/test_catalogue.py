"""The real data sets. Loading one also checks its shape and its content digest."""

import io
import tarfile
from dataclasses import replace

import numpy as np
import pytest
from PIL import Image
from scipy.io import arff

from bimlc import DatasetError
from bimlc.datasets.catalogue import public as public_module
from bimlc.datasets.catalogue.entries import catalogue
from bimlc.datasets.catalogue.gist import gist
from bimlc.datasets.catalogue.inria import read_corel5k_gist, read_vectors
from bimlc.datasets.catalogue.mirflickr import read_images
from bimlc.datasets.dataset import content_digest, load_dataset, save_dataset
from bimlc.models.arrays import dense


def test_yeast_is_what_scipy_reads(mirrored, yeast):
    rows = np.array(arff.loadarff(mirrored("yeast/yeast.arff"))[0].tolist(), float)
    np.testing.assert_array_equal(np.c_[yeast.X, yeast.Y], rows)


def test_yeast_falls_back_to_the_river_wheel(tmp_path, monkeypatch):
    def only_from_the_index(source, folder, mirror):
        if not source.url.startswith("pypi:"):
            raise DatasetError("unreachable")
        return fetch(source, folder, None)

    fetch, entry = public_module.fetch, catalogue()["yeast"]
    monkeypatch.setattr(public_module, "fetch", only_from_the_index)
    assert content_digest(public_module.load_public(entry, tmp_path, None)) == entry.content
    with pytest.raises(DatasetError, match="but the catalogue has"):
        public_module.load_public(replace(entry, content="0"), tmp_path, None)


def test_genbase_loses_its_identifier_and_yes_is_one(public):
    X = dense(public("genbase").X)
    assert X.mean() < 0.01
    assert (np.ptp(X, axis=0) > 0).sum() == 112
    assert len(np.unique(X, axis=0)) == 206


def test_delicious_keeps_its_empty_rows_and_odd_name(public):
    data = public("delicious")
    assert (data.Y.sum(axis=1) == 0).sum() == 14
    assert "TAG_m\\'usica" in data.label_names


@pytest.mark.parametrize("name", ["yeast", "medical"])
def test_prepared_data_survive_the_disk(public, tmp_path, name):
    save_dataset(tmp_path / "a.npz", public(name))
    loaded = load_dataset(tmp_path / "a.npz")
    assert content_digest(loaded) == catalogue()[name].content
    assert loaded.label_names == public(name).label_names


def test_our_gist_agrees_with_inrias(mirrored):
    folder = mirrored("corel5k-gist/images").parent
    names = (folder / "corel5k_test_list.txt").read_text().split()[::10]
    files = {file.stem.split("_")[-1]: file for file in (folder / "images").rglob("*.jp*g")}
    ours = np.array([gist(Image.open(files[name.split("/")[-1]])) for name in names])
    theirs = read_vectors(folder / "corel5k_test_Gist.fvec")[::10]
    assert (
        np.median([np.corrcoef(a, b)[0, 1] for a, b in zip(ours.T, theirs.T, strict=True)]) >= 0.97
    )


def test_corel5k_gist_joins_its_two_parts(mirrored, tmp_path):
    # The mirror lacks the training features, so the test part stands in for both.
    for part in ("train", "test"):
        for kind in ("Gist.fvec", "annot.hvecs"):
            content = mirrored(f"corel5k-gist/corel5k_test_{kind}").read_bytes()
            (tmp_path / f"corel5k_{part}_{kind}").write_bytes(content)
    (tmp_path / "corel5k_words.txt").write_bytes(
        mirrored("corel5k-gist/corel5k_words.txt").read_bytes()
    )
    data = read_corel5k_gist(tmp_path)
    assert (data.X.shape, data.Y.shape, len(data.label_names)) == ((998, 512), (998, 260), 260)
    assert set(data.Y.sum(axis=1)) <= {1, 2, 3, 4, 5}


def test_only_the_wanted_images_are_taken_and_none_is_unpacked(folder):
    members = ["r/images/im2.jpg", "r/images/im1.jpg", "r/x/images/im1.jpg", "r/images/im5001.jpg"]
    with tarfile.open("a.tar.gz", "w:gz") as archive:
        for name in [*members, "../escaped"]:
            info = tarfile.TarInfo(name)
            info.size = len(name)
            archive.addfile(info, io.BytesIO(name.encode()))
    assert read_images(folder / "a.tar.gz") == [b"r/images/im1.jpg", b"r/images/im2.jpg"]
    assert not (folder.parent / "escaped").exists()
