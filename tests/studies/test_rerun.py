"""The config that the results hold."""

import pytest
import yaml
from sklearn.linear_model import Ridge
from support import plan_of, write_songs

from bimlc.evaluation.objects import portable_settings
from bimlc.studies.config.request import Request, settle
from bimlc.studies.planning.plan import make_plan
from bimlc.studies.results.about import About, MethodRecord
from bimlc.studies.results.rerun import config_text
from bimlc.studies.workspace import Workspace


def planned(request):
    config = settle(request)
    return make_plan(config, *config.default_studies, Workspace.at("."))


def text_of(plan):
    methods = {n: MethodRecord(**m.model_dump(), settings=[]) for n, m in plan.methods.items()}
    own = {task.data.name: task.data.own for task in plan.tasks if task.data.own}
    parts = {"study": plan.study, "methods": methods, "own_data": own}
    return config_text(About(name=plan.name, tuned=False, datasets={}, **parts))


def cells(plan):
    return [cell.path for series in plan.series for cell in series.cells]


@pytest.mark.parametrize("study", ["yeast", "sensitivity", "extended"])
def test_a_shipped_studys_config_gives_its_cells(study):
    plan = plan_of(study)
    assert cells(planned(Request(settings=yaml.safe_load(text_of(plan))))) == cells(plan)


def test_so_does_that_of_a_slice_with_numbers_as_keys(folder):
    weighted = {"estimator": "sklearn.svm.LinearSVC", "params": {"class_weight": {0: 1, 1: 3}}}
    settings = {
        "datasets": {"a": write_songs("a.csv"), "b": write_songs("b.csv")},
        "methods": {"mine": weighted | {"per_dataset": {"b": {}}}, "other": weighted},
        "studies": {
            "s": {
                "methods": ["mine", "other"],
                "compare_to": "other",
                "sweeps": [
                    {"methods": ["mine"], "datasets": ["a", "b"], "settings": {"C": range(1, 3)}}
                ],
                "tables": {"t": {"methods": ["mine", "other"]}},
            }
        },
    }
    plan = planned(Request("s", ["a"], ["mine"], portable_settings(settings)))
    again = planned(Request(settings=yaml.safe_load(text_of(plan))))
    assert cells(again) == cells(plan)
    assert again.series[0].recipe.params == weighted["params"]


def test_an_objects_parameters_are_written_down():
    settings = portable_settings({"methods": {"mine": Ridge(alpha=3)}})
    assert "> was Ridge(alpha=3)\n" in text_of(
        planned(Request(methods=["mine"], settings=settings))
    )
