"""Seeded tables without leaks, for the tests to plant them in."""

import numpy as np
import pandas as pd

TAGS = ["billing", "login", "crash", "refund", "shipping", "privacy"]


def messages(n_rows, seed=0):
    """Of 6 to 19 words, which are as unevenly common as a language's."""
    rng, weights = np.random.default_rng(seed), 1 / np.arange(1, 3001)
    drawn = rng.choice(len(weights), (n_rows, 19), p=weights / weights.sum())
    return [" ".join(f"w{word}" for word in row[: rng.integers(6, 20)]) for row in drawn]


def tickets(n_rows=300, seed=0):
    """A column `text`, and one or two `tags` in each row."""
    rng = np.random.default_rng(seed)
    tags = [";".join(sorted(set(rng.choice(TAGS, 2)))) for _ in range(n_rows)]
    return pd.DataFrame({"text": messages(n_rows, seed), "tags": tags})


def customers(n_rows=300, seed=0):
    rng = np.random.default_rng(seed)
    columns = {
        "age": rng.integers(18, 80, n_rows),
        "plan": rng.choice(["free", "team", "firm"], n_rows),
        **{f"use{j}": rng.lognormal(size=n_rows) for j in range(6)},
    }
    return pd.DataFrame(columns).assign(tags=tickets(n_rows, seed).tags)


def survey(n_rows=300, n_questions=5, seed=0):
    """So coarse that many rows agree by chance."""
    answers = np.random.default_rng(seed).integers(0, 3, (n_rows, n_questions))
    return pd.DataFrame(answers).add_prefix("q").assign(tags=tickets(n_rows, seed).tags)
