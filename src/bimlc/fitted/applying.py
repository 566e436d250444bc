"""Read rows as a saved model's were read, and answer them, a batch at a time."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
from sklearn.utils import gen_batches

from bimlc.datasets.dataset import Dataset, take_rows
from bimlc.datasets.formats.known import PathOrFrame
from bimlc.datasets.new_rows import NewRows, read_labelled_rows, read_new_rows
from bimlc.datasets.options import ReadOptions
from bimlc.evaluation.encoders import MedianImputer
from bimlc.evaluation.metrics.metric import Metric
from bimlc.evaluation.predictions import Predictions
from bimlc.evaluation.review import Review, review
from bimlc.fitted.decisions import Answers, Decision, answer
from bimlc.fitted.model_file import SavedModel

_BATCH_ROWS = 5000


def read_rows(
    model: SavedModel, source: PathOrFrame, options: ReadOptions, kept: Sequence[str] = ()
) -> NewRows:
    new = read_new_rows(source, model.schema, options, _fills_gaps(model), kept)
    new.notices.extend(model.text_notices(new.texts))
    return new


def answer_batches(model: SavedModel, new: NewRows, decision: Decision) -> Iterator[Answers]:
    n_rows = new.X.shape[0]
    data = Dataset(new.X, np.empty((n_rows, 0)), [], [], new.texts)
    for rows in gen_batches(n_rows, _BATCH_ROWS):
        yield answer(model, take_rows(data, np.arange(rows.start, rows.stop)), decision)


def answer_all(model: SavedModel, new: NewRows, decision: Decision) -> Answers:
    batches = list(answer_batches(model, new, decision))
    known = [batch.probabilities for batch in batches if batch.probabilities is not None]
    return Answers(
        np.vstack([batch.predicted for batch in batches]),
        np.vstack([batch.scores for batch in batches]),
        np.vstack(known) if known else None,
    )


def review_rows(
    model: SavedModel,
    source: PathOrFrame,
    options: ReadOptions,
    decision: Decision,
    metrics: dict[str, Metric],
) -> Review:
    names = model.label_names
    new, Y = read_labelled_rows(source, model.schema, options, _fills_gaps(model), names)
    new.notices.extend(model.text_notices(new.texts))
    answers = answer_all(model, new, decision)
    counts, n_rows = model.frequencies or (Y.sum(axis=0), len(Y))
    predictions = Predictions(
        new.positions, Y, answers.predicted, answers.scores, np.array(counts), n_rows
    )
    found = review(predictions, answers.probabilities, names, metrics.values(), new.notices)
    identifiers = {name: column for name, column in new.identifiers.items() if name != "row"}
    shown = {
        title: [
            " | ".join(column[row] for column in columns.values()) for row in found.mistakes.row
        ]
        for title, columns in (("identifier", identifiers), ("text", new.texts))
        if columns
    }
    return replace(found, mistakes=found.mistakes.assign(**shown))


def _fills_gaps(model: SavedModel) -> bool:
    return any(isinstance(encoder, MedianImputer) for encoder in model.encoders)
