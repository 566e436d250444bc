"""Find the rows that repeat each other, in time about linear in the rows.

Hashing proposes a few pairs for each row. A pair is a repeat if the rows share most of what is
surprising about them, and more than chance explains.
"""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components
from scipy.special import gammaln

from bimlc.datasets.leaks.chance import (
    are_copies,
    beyond_chance,
    cell_keys,
    cell_terms,
    distinct_rows,
)
from bimlc.datasets.leaks.fingerprints import Texts, mix, row_sums

_LEAST_SHARE = 2 / 3
_MOST_VARIANTS = 50  # more rows that are alike, and not equal, are a template's
# For each hash of a row, one in how many columns it covers.
_BANDS = (2,) * 8 + (4, 8, 16) * 4


class Pairs(NamedTuple):
    one: np.ndarray
    other: np.ndarray
    share: np.ndarray  # of their surprise, in the terms that both have

    def where(self, is_kept: np.ndarray) -> "Pairs":
        return Pairs(*(part[is_kept] for part in self))


def find_repeats(X: Any, texts: Texts) -> np.ndarray | None:
    """A number for each row, the same for those that repeat each other. None if none do."""
    rows = distinct_rows(X, texts)
    n_rows, is_copied = X.shape[0], rows.copies > 1
    is_stock = rows.surprises == 0
    # Equal texts of three words or more need no further evidence.
    is_repeat = is_copied & ~is_stock & (np.diff(rows.text_terms.indptr) > 0)
    is_repeat[is_copied] |= are_copies(
        rows.surprises[is_copied], rows.copies[is_copied], n_rows**2 / 2, len(is_copied)
    )

    found = [_quoting(rows.text_terms), _alike(rows.cells, rows.cell_terms)]
    found += [_alike(cells, cell_terms(cells, rows.copies)) for cells in _roundings(rows.cells)]
    pairs = _together(found)
    pairs = pairs.where(~is_stock[pairs.one] & ~is_stock[pairs.other])
    sets = _joined(pairs, len(rows.copies))
    is_repeat |= np.bincount(sets)[sets] > 1

    codes = np.where(is_repeat[rows.of_row], sets[rows.of_row], -1 - np.arange(n_rows))
    _, first, codes = np.unique(codes, return_index=True, return_inverse=True)
    return None if len(first) == n_rows else np.argsort(np.argsort(first))[codes]


def _together(found: list[Pairs]) -> Pairs:
    return Pairs(*map(np.concatenate, zip(*found, strict=True)))


def _quoting(terms: Any) -> Pairs:
    """Texts of which the longer holds most of the shorter."""
    lengths, cells = np.diff(terms.indptr), terms.tocoo()
    holders = np.bincount(cells.col)[cells.col]
    is_rare = (holders > 1) & (holders <= _MOST_VARIANTS)
    one, other = _bucket_pairs(cells.col[is_rare], cells.row[is_rare], lengths)
    one, other, votes = _counted(one, other)
    # Asking for many terms in common keeps a long text's pairs few.
    is_likely = 8 * votes >= np.bincount(cells.row[is_rare], minlength=len(lengths))[one]
    # A signature that several texts share counts for little against a text's own words.
    balance = np.where(holders > 1, 1 / np.maximum(holders - 1, 1), -3)
    is_likely &= np.bincount(cells.row, balance, len(lengths))[one] >= 0
    return _compared(terms, one[is_likely], other[is_likely], is_mutual=False)[0]


def _alike(cells: Any, terms: Any) -> Pairs:
    """Records that agree in most cells, and so in all those of some random choice of columns."""
    keys, lengths, found = cell_keys(cells), np.diff(cells.indptr), []
    for band, one_in in enumerate(_BANDS):
        is_chosen = mix(np.arange(cells.shape[1]) * len(_BANDS) + band) % np.uint64(one_in) == 0
        hashes = row_sums(keys * is_chosen[cells.indices], cells.indptr)
        rows = np.flatnonzero(hashes)
        found.append(_bucket_pairs(hashes[rows], rows, lengths))
    one, other, _ = _counted(*np.hstack(found))
    pairs, misses = _compared(terms, one, other, is_mutual=True)
    # Rows also lie close where many columns follow a few causes. A repeat stands out from those.
    nearest = np.zeros(len(lengths))
    np.maximum.at(nearest, np.r_[misses.one, misses.other], np.tile(misses.share, 2))
    return pairs.where(pairs.share >= np.maximum(nearest[pairs.one], nearest[pairs.other]) + 0.4)


def _roundings(cells: Any) -> Iterator[Any]:
    """The cells, rounded in each way that some rows are written, and others not."""
    values = cells.data.clip(-1e99, 1e99)  # so that scaling cannot overflow
    if not (values % 1 > 0).any():
        return
    size = np.floor(np.log10(np.abs(values), np.zeros(len(values)), where=np.abs(values) > 1e-99))
    # Decimals, then significant digits. `cell_keys` is blind to finer ones.
    for decimals in (*range(7), 1 - size, 2 - size, 3 - size):
        scale = 10.0**decimals
        rounded = cells.copy()
        rounded.data = np.rint(values * scale) / scale
        is_changed = np.abs(rounded.data - values) > 1e-7 * np.abs(values)
        is_finer = row_sums(is_changed, cells.indptr) > 0
        if is_finer.any() and not is_finer.all():
            yield rounded


def _bucket_pairs(keys: np.ndarray, rows: np.ndarray, lengths: np.ndarray) -> np.ndarray:
    """The shortest of the few rows with a key, beside each of the others."""
    order = np.lexsort((lengths[rows], keys))
    _, starts, sizes = np.unique(keys[order], return_index=True, return_counts=True)
    pairs = np.array([rows[order[np.repeat(starts, sizes)]], rows[order]], np.int64)
    return pairs[:, (pairs[0] != pairs[1]) & np.repeat(sizes <= _MOST_VARIANTS, sizes)]


def _counted(one: np.ndarray, other: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each pair once, and how often it was given."""
    pairs, counts = np.unique(one << 32 | other, return_counts=True)
    return pairs >> 32, pairs & 0xFFFFFFFF, counts


def _compared(
    terms: Any, one: np.ndarray, other: np.ndarray, is_mutual: bool
) -> tuple[Pairs, Pairs]:
    """Of the pairs that agree beyond chance, those that share most and those that share less."""
    totals, lengths = terms.sum(axis=1), np.diff(terms.indptr)
    shared, back, n_shared = np.zeros((3, len(one)))
    for part in np.array_split(np.arange(len(one)), 1 + len(one) // 10_000):
        ones, others = terms[one[part]], terms[other[part]]
        common = ones.multiply(others > 0)
        shared[part], n_shared[part] = common.sum(axis=1), np.diff(common.indptr)
        back[part] = others.multiply(ones > 0).sum(axis=1)
    share, length = shared / totals[one], lengths[one]
    if is_mutual:
        share, length = np.minimum(share, back / totals[other]), lengths[other]
        shared = np.minimum(shared, back)
    # Any choice of as many terms could have agreed instead.
    choices = gammaln(length + 1) - gammaln(n_shared + 1) - gammaln(length - n_shared + 1)
    pairs, evidence = Pairs(one, other, share), shared - choices
    near, far = (
        pairs.where(at).where(beyond_chance(evidence[at], len(totals) ** 2 / 2))
        for at in (share >= _LEAST_SHARE, share < _LEAST_SHARE)
    )
    # Where many texts are quoted, plain ones are too.
    if not is_mutual and len(near.one) >= max(10, len(totals) / 20):
        is_whole = (share > 0.999) & ~np.isin(one, near.one) & ~np.isin(other, near.other)
        near = _together([near, pairs.where(is_whole)])
    return near, far


def _joined(pairs: Pairs, n_rows: int) -> np.ndarray:
    """The sets that the pairs form. A chain that grows too long loses its weakest links."""
    one, other, share = pairs
    for least in (0.8, 0.9, 0.999, np.inf, np.inf):
        links = sparse.coo_array((np.ones(len(one)), (one, other)), (n_rows, n_rows))
        sets = connected_components(links, directed=False)[1]
        is_chain = np.bincount(sets) > np.clip(n_rows / 10, 5, _MOST_VARIANTS)
        is_kept = ~is_chain[sets[one]] | (share >= least)
        one, other, share = one[is_kept], other[is_kept], share[is_kept]
    return sets
