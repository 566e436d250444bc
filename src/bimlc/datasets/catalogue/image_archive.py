"""Images in a tar archive, whose own bytes differ between downloads while the images' do not."""

import hashlib
import tarfile
from collections.abc import Sequence
from pathlib import Path

_MOST_BYTES = 4_000_000_000  # mirflickr's upstream archive expands to under 1 GB
_MOST_IMAGE_BYTES = 1_000_000


def read_images(path: Path, names: Sequence[str]) -> list[bytes]:
    """The files of these names under the archive's root folder, in the order of `names`.

    Nothing is unpacked to disk, so no member's name can do harm.
    """
    wanted, images = set(names), {}
    with tarfile.open(path, "r|gz") as archive:
        for member in archive:
            name = member.name.partition("/")[2]
            is_wanted = name in wanted and member.isfile()
            if member.offset + member.size > _MOST_BYTES or (
                is_wanted and member.size > _MOST_IMAGE_BYTES
            ):
                raise tarfile.TarError("the archive expands far beyond its known size")
            if is_wanted and (content := archive.extractfile(member)):
                images[name] = content.read()
    if missing := wanted - images.keys():
        raise tarfile.TarError(f"the archive lacks {min(missing)}")
    return [images[name] for name in names]


def images_digest(images: list[bytes]) -> str:
    return hashlib.sha256(b"".join(images)).hexdigest()
