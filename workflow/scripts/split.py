import json
import sys
from pathlib import Path

from bimlc.datasets.dataset import load_dataset
from bimlc.errors import plain_errors
from bimlc.evaluation.specs import Splitting
from bimlc.evaluation.splits import make_splits, save_splits

splitting, data_path, output = sys.argv[1:]
with plain_errors():
    data = load_dataset(Path(data_path))
    save_splits(Path(output), make_splits(data, Splitting(**json.loads(splitting))), data)
