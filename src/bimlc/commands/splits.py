"""`bimlc splits`: export a study's data and folds."""

from pathlib import Path

from bimlc.errors import ConfigError
from bimlc.plain_text import one_line
from bimlc.studies.config.sections import Config
from bimlc.studies.exchange.outgoing import export_folds
from bimlc.studies.planning.plan import make_plan
from bimlc.studies.workspace import Workspace, folder_name


def splits(config: Config, suffix: str, output: Path) -> None:
    workspace, studies = Workspace.at(".", config.mirror), config.default_studies
    for study in studies:
        folder = output / folder_name(study) if len(studies) > 1 else output
        written = export_folds(make_plan(config, study, workspace), suffix, folder)
        if not written:
            raise ConfigError(
                f"The study {study!r} only sweeps parameters. List a plain method in it."
            )
        for place, n_folds in written.items():
            print(one_line(f"Wrote fold-0.{suffix} to fold-{n_folds - 1}.{suffix} in {place}"))
