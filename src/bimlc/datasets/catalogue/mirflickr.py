"""The first 5000 images of MIRFLICKR-25000, with GIST features that are computed here."""

import hashlib
import io
import re
import tarfile
from pathlib import Path

import numpy as np
from PIL import Image
from tqdm import tqdm

from bimlc.datasets.catalogue.gist import gist
from bimlc.datasets.dataset import Dataset

N_IMAGES = 5000

_IMAGE_NAME = re.compile(r"[^/]+/images/im([1-9]\d*)\.jpg")
_MOST_BYTES = 4_000_000_000  # the upstream archive expands to under 1 GB
_MOST_IMAGE_BYTES = 1_000_000


def read_mirflickr(folder: Path) -> Dataset:
    images = tqdm(read_images(folder / "images.tar.gz"), "GIST", unit=" images", disable=None)
    X = np.array([gist(Image.open(io.BytesIO(image))) for image in images])
    annotations = sorted((folder / "annotations").glob("[a-z]*.txt"))
    numbers = np.arange(1, N_IMAGES + 1)
    Y = np.array([np.isin(numbers, np.loadtxt(file)) for file in annotations], np.int32).T
    names = [f"gist{j}" for j in range(X.shape[1])]
    return Dataset(X, Y, names, [file.stem for file in annotations])


def read_images(path: Path) -> list[bytes]:
    """In numeric order. Nothing is unpacked to disk, so no member's name can do harm."""
    images = {}
    with tarfile.open(path, "r|gz") as archive:
        for member in archive:
            name = _IMAGE_NAME.fullmatch(member.name)
            is_wanted = name and member.isfile() and int(name[1]) <= N_IMAGES
            if member.offset + member.size > _MOST_BYTES or (
                is_wanted and member.size > _MOST_IMAGE_BYTES
            ):
                raise tarfile.TarError("the archive expands far beyond its known size")
            if name and is_wanted and (content := archive.extractfile(member)):
                images[int(name[1])] = content.read()
    return [images[number] for number in sorted(images)]


def images_digest(path: Path) -> str:
    """The archive's own bytes differ between downloads; the images' do not."""
    return hashlib.sha256(b"".join(read_images(path))).hexdigest()
