import sys
from pathlib import Path

from bimlc.errors import plain_errors
from bimlc.studies.summary import summarise

with plain_errors():
    print(summarise(Path(sys.argv[1])))
