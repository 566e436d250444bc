"""Part of a study, or the same study on other data sets or methods."""

from bimlc.studies.config.sections import Study


def slice_study(
    study: Study, datasets: list[str] | None = None, methods: list[str] | None = None
) -> Study:
    """A method that the study only sweeps stays swept; one that is new to it gets a plain run."""
    wanted = study.all_methods if methods is None else methods
    only_swept = set(study.all_methods) - set(study.methods)
    sweeps = [
        sweep.model_copy(update={"methods": [name for name in sweep.methods if name in wanted]})
        for sweep in study.sweeps
    ]
    return study.model_copy(
        update={
            "datasets": study.datasets if datasets is None else datasets,
            "methods": [name for name in wanted if name not in only_swept],
            "sweeps": [sweep for sweep in sweeps if sweep.methods],
        }
    )
