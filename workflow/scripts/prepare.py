import json
import sys

from bimlc.errors import plain_errors
from bimlc.studies.inputs import Input
from bimlc.studies.preparation import prepare

source, mirror = map(json.loads, sys.argv[1:])
with plain_errors():
    prepare(Input(**source), mirror)
