import json
import sys

from bimlc.datasets.catalogue.entries import catalogue
from bimlc.datasets.catalogue.public import download
from bimlc.errors import plain_errors
from bimlc.studies.layout import DOWNLOADS

name, mirror = sys.argv[1:]
with plain_errors():
    download(catalogue()[name], DOWNLOADS, json.loads(mirror))
