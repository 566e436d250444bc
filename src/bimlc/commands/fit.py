"""`bimlc fit`: select on held-out rows, refit on all, and save the model."""

from argparse import Namespace
from collections.abc import Iterator

import numpy as np
from tqdm import tqdm

from bimlc.commands.model_file import SavedModel, save_model
from bimlc.commands.options import output_path, own_data, protocol_changes, user_settings
from bimlc.errors import DatasetError, UserError
from bimlc.evaluation.selection import best_trial, search, sized_grid
from bimlc.evaluation.specs import Params, grid_points
from bimlc.evaluation.splits import hold_out
from bimlc.evaluation.training import Trainer
from bimlc.reporting.formats import one_line
from bimlc.studies.config import load_config, merge, require_known
from bimlc.studies.plan import make_recipe
from bimlc.studies.preflight import check_recipe
from bimlc.studies.preparation import read_own


class _Progress(list[Params]):
    """A list that shows a progress bar as it is walked."""

    def __iter__(self) -> Iterator[Params]:
        return iter(tqdm(self[:], "Selecting", unit=" fits", leave=False, disable=None))


def main(arguments: Namespace) -> None:
    changes = {"studies": {"own-data": {"protocol": protocol_changes(arguments)}}}
    config = load_config(merge(user_settings(arguments), changes))
    require_known([arguments.method], config.methods, "method")
    study, method = config.studies["own-data"], config.methods[arguments.method]
    output, metric = output_path(arguments, ".bimlc"), arguments.metric or study.rank_by
    recipe = make_recipe(method, arguments.file.name, study.protocol)
    check_recipe(arguments.method, recipe, {})
    data, schema = read_own(own_data(arguments), recipe.impute)
    if len(data.Y) < 3:
        raise DatasetError(f"{arguments.file}: {len(data.Y)} rows are too few. Add more.")
    for notice in data.notices:
        print(one_line(notice))

    rows, rng = np.arange(len(data.Y)), np.random.RandomState(recipe.seed)
    is_validation = np.isin(rows, hold_out(rows, study.protocol.validation_share, rng)[1])
    tuned = method.has_scores and not arguments.no_thresholds
    trainer, points = Trainer(recipe, data), _Progress(grid_points(sized_grid(recipe, data)))
    try:
        trials = search(trainer, is_validation, points, [metric] * tuned)
        best = best_trial(trials, metric, tuned)
        estimator = trainer.fit(best.params).estimator
    except Exception as error:  # a user's estimator may raise anything
        raise UserError(f"{arguments.method} cannot be fitted. {error}") from error

    about = {"method": arguments.method, "params": recipe.params | best.params, "metric": metric}
    thresholds = best.thresholds.get(metric)
    model = SavedModel(
        about, schema, data.label_names, trainer.preprocessing, estimator, thresholds
    )
    save_model(output, model, config)
    for trial in trials:
        if trial.error:
            print(f"Skipped {trial.params}: {trial.error}")
    print(f"Fitted {arguments.method} to {len(data.Y):,} rows, with {best.params or 'no grid'}.")
    if score := best.tuned or best.metrics:
        print(f"Held-out {metric}: {100 * score[metric]:.1f} % (optimistic: it guided the choice).")
    print(f"Saved {output}")
