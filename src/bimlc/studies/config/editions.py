"""The editions of the standard benchmark. The first shipped study that names one defines it."""

from functools import cache

from bimlc.studies.config.loading import edition_studies, load_config
from bimlc.studies.config.sections import Study

_WITHOUT_EFFECT_ON_SCORES = {"splits_per_job", "keep_predictions"}


@cache
def defining_study(edition: int) -> Study | None:
    """As it is shipped, whatever a user's config says. None for the edition of another bimlc."""
    name = edition_studies().get(edition)
    return load_config({}).studies[name] if name else None


def departures(study: Study) -> list[str]:
    """Each setting of its protocol that is not as its edition has it."""
    if not study.edition or not (defining := defining_study(study.edition)):
        return []
    own, due = (s.protocol.model_dump(exclude=_WITHOUT_EFFECT_ON_SCORES) for s in (study, defining))
    return [f"{key} is {own[key]}, not {due[key]}" for key in due if own[key] != due[key]]
