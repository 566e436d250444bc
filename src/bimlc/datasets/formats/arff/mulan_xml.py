"""MULAN's XML file, which names the labels among an ARFF file's attributes."""

from pathlib import Path
from xml.etree.ElementTree import ParseError

from defusedxml import DefusedXmlException, ElementTree

from bimlc.datasets.formats.opening import DataFile
from bimlc.errors import DatasetError


def read_label_names(path: Path) -> list[str]:
    """Every label, at any depth."""
    with DataFile(path).open_bytes() as stream:
        try:
            root = ElementTree.parse(stream).getroot()
        except DefusedXmlException as error:
            message = f"{path}: XML entities are not allowed. Write the names out."
            raise DatasetError(message) from error
        except (ParseError, LookupError, ValueError) as error:
            message = f"{path}: this is not valid XML ({error}). Mend that place."
            raise DatasetError(message) from error
    names = [node.get("name") for node in root.iter() if node.tag.rpartition("}")[2] == "label"]
    if not names or None in names:
        raise DatasetError(f'{path}: it should list each label as <label name="…"/>.')
    return names
