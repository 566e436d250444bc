"""Names that the config, the command line and the models share. It imports nothing slow."""

from typing import Literal, get_args

Metric = Literal["hamming_loss", "macro_f1", "micro_f1"]  # those that can select and tune
METRICS: tuple[Metric, ...] = get_args(Metric)

ColumnRole = Literal["number", "category", "text", "id", "ignore"]
COLUMN_ROLES: tuple[ColumnRole, ...] = get_args(ColumnRole)
