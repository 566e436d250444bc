"""A saved model lacks the parameters that were added after it was saved."""

import pytest
from sklearn.base import clone

from bimlc import BiDirectionalClassifier, CSRLClassifier


@pytest.mark.parametrize(
    ("kind", "added"), [(BiDirectionalClassifier, "init_scale"), (CSRLClassifier, "gamma_scale")]
)
def test_an_added_parameter_takes_its_default(kind, added):
    older = kind()
    delattr(older, added)
    assert clone(older).get_params() == kind().get_params()
    assert repr(older) == repr(kind())
