"""A study's data sets: what identifies each, and how it is read once for all its cells."""

from pathlib import Path

from bimlc.archives import is_whole, load_header
from bimlc.datasets.catalogue.public_sets import catalogue
from bimlc.datasets.formats.locations import data_files
from bimlc.errors import DatasetError
from bimlc.files import digest, file_digest, source_digest
from bimlc.studies.config.sections import OwnData
from bimlc.studies.planning.cells import Input, Origin
from bimlc.studies.workspace import PACKAGE, PREPARED, Workspace, slug


def public_input(name: str) -> Input:
    """Known without a download. Its data are prepared when a cell needs them."""
    entry = catalogue()[name]
    identity = entry.content or digest([source.checksum for source in entry.sources])
    reading = None if entry.content else source_digest(PACKAGE / "datasets/catalogue")
    path = _prepared_path(name, identity, reading)
    return Input(name, identity, path, tuple(entry.shape), entry.has_text)


def own_input(name: str, own: OwnData, allow_missing: bool, workspace: Workspace) -> Input:
    """Read now, and known by what was read: another name, format or reader refits nothing."""
    contents = _file_digests(own)
    options = own.model_dump(exclude={"path", "test_path"}), allow_missing
    suffixes = [Path(path).suffixes for path in (own.path, own.test_path) if path]
    path = _prepared_path(name, contents, options, suffixes, source_digest(PACKAGE / "datasets"))
    if not is_whole(workspace.root / path):
        from bimlc.studies.planning.preparation import prepare_own  # slow to import

        prepare_own(own, allow_missing, workspace.root / path)
        if _file_digests(own) != contents:
            (workspace.root / path).unlink()
            raise DatasetError(f"{own.path} changed while it was read. Run the command again.")
    header = load_header(workspace.root / path)
    origin = Origin(str(Path(own.path).resolve()), contents[0])
    return Input(
        name, header["digest"], path, tuple(header["shape"]), bool(header["texts"]), origin
    )


def _file_digests(own: OwnData) -> list[str]:
    test_path = Path(own.test_path) if own.test_path else None
    try:
        return [file_digest(file) for file in data_files(Path(own.path), own.labels, test_path)]
    except OSError as error:
        raise DatasetError(f"{error.filename}: {error.strerror}. Check the path.") from error


def _prepared_path(name: str, *made_from: object) -> Path:
    return PREPARED / f"{slug(name)}-{digest(name, *made_from)}.npz"
