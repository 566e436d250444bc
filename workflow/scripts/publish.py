import sys

from bimlc.errors import plain_errors
from bimlc.studies.config import load_config
from bimlc.studies.plan import make_plan
from bimlc.studies.publishing import publish, update_pages

with plain_errors():
    for name in sys.argv[1:]:
        publish(make_plan(load_config({}), name))
    update_pages()
