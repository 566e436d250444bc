"""Build the estimator that a method's import path and parameters describe."""

from typing import Any

from bimlc.errors import ConfigError, describe
from bimlc.evaluation.importing import Pickled, import_object
from bimlc.evaluation.recipe import Params, Recipe


def build_estimator(path: str, params: Params, seed: int) -> Any:
    """Every `random_state` that is left open gets the seed."""
    values = {name: _build_value(value, seed) for name, value in params.items()}
    found = import_object(path)
    is_object = not callable(found) or (hasattr(found, "fit") and not isinstance(found, type))
    if is_object:
        estimator, later = found, values
    else:
        later = {name: values.pop(name) for name in params if "__" in name}
        estimator = found(**values)
    own = estimator.get_params(deep=False)
    is_seeded = "random_state" in params or (is_object and own.get("random_state") is not None)
    if "random_state" in own and not is_seeded:
        later["random_state"] = seed
    if later:
        estimator.set_params(**later)
    return estimator


def first_estimator(recipe: Recipe, swept: Params) -> Any:
    """At the grid's first point."""
    point = {name: values[0] for name, values in recipe.grid.items()}
    return build_estimator(recipe.estimator, recipe.params | point | swept, recipe.seed)


def check_recipe(method: str, recipe: Recipe, swept: Params) -> None:
    """Catch a wrong import path or parameter name. A wrong value fails only its grid point."""
    try:
        first_estimator(recipe, swept)
    except Exception as error:  # importing a user's module may raise anything
        raise ConfigError(
            f"The method {method!r} cannot be built from {recipe.estimator} "
            f"({describe(error)}). Check its estimator, params and grid."
        ) from error


def _build_value(value: Any, seed: int) -> Any:
    if isinstance(value, Pickled):
        return import_object(value)
    if isinstance(value, dict) and "estimator" in value:
        return build_estimator(value["estimator"], value.get("params", {}), seed)
    if isinstance(value, dict):
        return {key: _build_value(item, seed) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return type(value)(_build_value(item, seed) for item in value)
    return value
