"""The maximum-entropy model over a class's options (section 2.4 of the intention-based ranking paper)."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.sparse import block_diag, csr_array, hstack, kron

from ranking.loglinear import Candidates, Floats, fit
from ranking.responses.features import DEFAULT_FEATURES, FITS, FeatureSet, intention_parts
from ranking.responses.repertoire import Option, Repertoire
from ranking.responses.situation import Situation, holds
from ranking.responses.tagger import indicator_matrix

# Chosen by cross-validation on training dialogues. Words are many and rare, so they are held back harder.
_L2_WORDS = 10.0
_L2_STATE = 2.0
_L2_FITS = 1.0
# A class's first few picks are deliberate corrections, so each must be able to outweigh a condition's head start.
_FEW_PICKS = 10


@dataclass(frozen=True, slots=True)
class Example:
    situation: Situation
    response: str


@dataclass(frozen=True, slots=True)
class Table:
    """What each piece of evidence adds to each option of one class. `weights` has shape (evidence, options)."""

    rows: dict[str, int]
    weights: Floats


@dataclass(frozen=True, slots=True)
class Weights:
    fits: dict[str, float]
    tables: dict[str, Table]
    features: FeatureSet = DEFAULT_FEATURES

    def scores(self, response_class: str, options: Sequence[Option], situation: Situation) -> list[float]:
        if len(options) == 1:
            return [0.0]
        scores = [
            option.head_start + sum(self.fits.get(name, 0.0) for name in self.features.fits(option, situation))
            for option in options
        ]
        if table := self.tables.get(response_class):
            rows = [table.rows[name] for name in self.features.evidence(situation) if name in table.rows]
            return list((table.weights[rows].sum(axis=0) + scores).tolist())
        return scores


def _parts(options: Sequence[Option]) -> csr_array:
    """Shape (options, parts). Each option is a part of its own; the others are shared by some options but not all."""
    shared = indicator_matrix([intention_parts(option) for option in options], {}).toarray()
    holders = shared.sum(axis=0)
    telling = np.unique(shared[:, (holders > 1) & (holders < len(options))], axis=1)
    return csr_array(np.hstack([np.eye(len(options)), telling]))


def train_weights(
    repertoire: Repertoire, examples: Sequence[Example], features: FeatureSet = DEFAULT_FEATURES
) -> Weights:
    priors = {name: suits.prior for name, suits in FITS.items()}
    by_class: dict[str, list[Example]] = {}
    for example in examples:
        response_class = repertoire.responses[example.response].response_class
        if len(repertoire.options[response_class]) > 1:
            by_class.setdefault(response_class, []).append(example)
    if not by_class:
        return Weights(priors, {}, features)

    sizes, right, offset, fit_rows, blocks, l2, layout = [], [], [], [], [], [], []
    for response_class, members in by_class.items():
        options = repertoire.options[response_class]
        rows: dict[str, int] = {}
        parts = _parts(options)
        evidence = indicator_matrix([features.evidence(example.situation) for example in members], rows)
        blocks.append(kron(evidence, parts, format="csr"))
        strengths = [_L2_WORDS if name.startswith("word:") else _L2_STATE for name in rows]
        l2.append(np.repeat(strengths, parts.shape[1]) * len(members) / (len(members) + _FEW_PICKS))
        layout.append((response_class, rows, parts))
        place = {response.name: at for at, option in enumerate(options) for response in option.responses}
        for example in members:
            sizes.append(len(options))
            for at, option in enumerate(options):
                right.append(at == place[example.response])
                # The turn that unlocked a picked response may not be annotated, so a pick is always allowed.
                allowed = right[-1] or all(holds(test, example.situation, repertoire) for test in option.conditions)
                offset.append(option.head_start if allowed else -np.inf)
                fit_rows.append(features.fits(option, example.situation))

    columns = {name: at for at, name in enumerate(priors)}
    matrix = csr_array(hstack([indicator_matrix(fit_rows, columns), block_diag(blocks)], format="csr"))
    prior = np.zeros(matrix.shape[1])
    prior[: len(priors)] = list(priors.values())
    weights = fit(
        Candidates(np.array(sizes), sparse=matrix, offset=np.array(offset)),
        np.array(right),
        l2=np.concatenate([np.full(len(columns), _L2_FITS), *l2]),
        prior=prior,
        tolerance=1e-4,
    )
    tables, start = {}, len(columns)
    for response_class, rows, parts in layout:
        end = start + len(rows) * parts.shape[1]
        tables[response_class] = Table(rows, (weights[start:end].reshape(len(rows), -1) @ parts.T).astype(np.float32))
        start = end
    return Weights(dict(zip(columns, weights.tolist(), strict=False)), tables, features)
