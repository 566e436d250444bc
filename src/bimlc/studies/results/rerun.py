"""The config with which someone else can run a study again."""

import json

import yaml

from bimlc.studies.config.sections import Method
from bimlc.studies.results.about import About


def config_text(about: About) -> str:
    """With every default written out, and the versions that were used as a comment."""
    definition = set(Method.model_fields)
    compared = {*about.methods, None}
    study = about.study.model_copy(
        update={
            "compare_to": about.study.compare_to if about.study.compare_to in compared else None
        }
    )
    settings = {
        "default_studies": [about.name],
        "datasets": {name: own.model_dump() for name, own in about.own_data.items()},
        "metrics": {name: own.model_dump() for name, own in about.metrics.items()},
        "methods": {name: m.model_dump(include=definition) for name, m in about.methods.items()},
        "studies": {about.name: study.model_dump()},
    }
    used = (f"#   {name} {', '.join(values)}\n" for name, values in about.provenance.items())
    head = f"# `bimlc run --config THIS-FILE` runs the study again. It used:\n{''.join(used)}"
    plain = json.loads(json.dumps(settings))
    return head + yaml.safe_dump(
        plain, sort_keys=False, allow_unicode=True, default_flow_style=None
    )
