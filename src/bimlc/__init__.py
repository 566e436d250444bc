"""A reproducible benchmark for multi-label classification."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from bimlc.api import fetch_dataset as fetch_dataset
    from bimlc.api import run_study as run_study
    from bimlc.datasets.dataset import Dataset as Dataset
    from bimlc.datasets.read import read_dataset as read_dataset
    from bimlc.errors import DatasetError as DatasetError
    from bimlc.fitted.model import Model as Model
    from bimlc.model_api import fit_model as fit_model
    from bimlc.model_api import load_model as load_model
    from bimlc.models.bidirectional.estimator import (
        BiDirectionalClassifier as BiDirectionalClassifier,
    )
    from bimlc.models.binary_relevance import BinaryRelevanceClassifier as BinaryRelevanceClassifier
    from bimlc.models.csrl.estimator import CSRLClassifier as CSRLClassifier
    from bimlc.models.kernel_ridge import KernelRidgeClassifier as KernelRidgeClassifier
    from bimlc.models.label_space.kernel import KernelCPLSTClassifier as KernelCPLSTClassifier
    from bimlc.models.label_space.kernel import KernelPLSTClassifier as KernelPLSTClassifier
    from bimlc.models.label_space.linear import CPLSTClassifier as CPLSTClassifier
    from bimlc.models.label_space.linear import OCCAClassifier as OCCAClassifier
    from bimlc.models.label_space.linear import PBRClassifier as PBRClassifier
    from bimlc.models.label_space.linear import PLSTClassifier as PLSTClassifier
    from bimlc.models.label_space.sensing import (
        CompressiveSensingClassifier as CompressiveSensingClassifier,
    )
    from bimlc.models.ml_knn import MLkNNClassifier as MLkNNClassifier
    from bimlc.models.ml_loc.estimator import MLLOCClassifier as MLLOCClassifier
    from bimlc.models.moc_cca.estimator import CCAOutputCodeClassifier as CCAOutputCodeClassifier
    from bimlc.models.plus.estimator import (
        BiDirectionalPlusClassifier as BiDirectionalPlusClassifier,
    )
    from bimlc.models.threshold_tuner import TunedThresholdClassifier as TunedThresholdClassifier
    from bimlc.studies.results.results import Results as Results
    from bimlc.studies.results.results import load_results as load_results

__version__ = "0.2.0"

# Imported on first use, so that the command line and the Snakefile start without scikit-learn.
_HOMES = {
    "BiDirectionalClassifier": "models.bidirectional.estimator",
    "BiDirectionalPlusClassifier": "models.plus.estimator",
    "BinaryRelevanceClassifier": "models.binary_relevance",
    "CCAOutputCodeClassifier": "models.moc_cca.estimator",
    "CPLSTClassifier": "models.label_space.linear",
    "CSRLClassifier": "models.csrl.estimator",
    "CompressiveSensingClassifier": "models.label_space.sensing",
    "Dataset": "datasets.dataset",
    "DatasetError": "errors",
    "KernelCPLSTClassifier": "models.label_space.kernel",
    "KernelPLSTClassifier": "models.label_space.kernel",
    "KernelRidgeClassifier": "models.kernel_ridge",
    "MLLOCClassifier": "models.ml_loc.estimator",
    "MLkNNClassifier": "models.ml_knn",
    "Model": "fitted.model",
    "OCCAClassifier": "models.label_space.linear",
    "PBRClassifier": "models.label_space.linear",
    "PLSTClassifier": "models.label_space.linear",
    "Results": "studies.results.results",
    "TunedThresholdClassifier": "models.threshold_tuner",
    "fetch_dataset": "api",
    "fit_model": "model_api",
    "load_model": "model_api",
    "load_results": "studies.results.results",
    "read_dataset": "datasets.read",
    "run_study": "api",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'bimlc' has no attribute {name!r}")
    return getattr(import_module(f"bimlc.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
