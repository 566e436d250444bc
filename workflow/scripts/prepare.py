import json
import sys

from bimlc.errors import plain_errors
from bimlc.studies.inputs import Input
from bimlc.studies.preparation import ensure_prepared

source, mirror = map(json.loads, sys.argv[1:])
with plain_errors():
    ensure_prepared(Input(**source), mirror)
