"""Fits the network whose weights all patients share.

A turn's labels do not say which of its asks wanted which line. So each ask chooses on its own, and the loss is the
negative log probability that the choices together make a proper reply: every choice is allowed, and one is needed.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import expit, softmax

from benchmarks.stations_data import UNSCRIPTED
from ranking.evaluation.replies import LabelledTurn
from ranking.interview.evidence import SHORTLIST, Evidence
from ranking.interview.network import ACTS, Layers, Network, inputs
from ranking.loglinear import Booleans, Floats

MEMBERS = 3
"""Networks fitted from different starts. Their mean is one wider network."""
HIDDEN = 96
EPOCHS = 6
BATCH = 64
RATE = 0.004
DECAY = 0.4
DROPOUT = 0.2
"""The share of the features that are hidden from each example, so that no weight leans on one alone."""
STRICT_SHARE = 0.5
"""The part of the loss that asks for the best reply, and not only for a proper one."""
NAMED_SHARE = 0.4
HARM_SHARE = 1.0
"""The weight of a second loss, by which each likely line learns whether it would be wrong to say it."""
TINY = 1e-6


@dataclass(frozen=True, eq=False)
class Example:
    of_lines: Floats
    """(asks, shortlist, features)"""
    of_ask: Floats
    allowed: Booleans
    needed: Booleans
    """(goals, asks, shortlist and acts). With nothing needed, it is enough that every choice is allowed."""
    weights: Floats
    harmless: Booleans
    """(asks, shortlist): the lines that a reply may hold."""


def example_of(turn: LabelledTurn, evidence: Sequence[Evidence], keys: Sequence[str], weight: float) -> Example:
    rows = np.array([np.resize(np.arange(len(each.lines)), SHORTLIST) for each in evidence])
    choices = np.array([[*(keys[at] for at in e.lines[row]), *ACTS] for e, row in zip(evidence, rows, strict=True)])
    goals = [
        (np.isin(choices, list(allowed)), np.isin(choices, list(needed)), share * weight)
        for allowed, needed, share in _goals(turn)
        # A line that no ask has on its shortlist teaches nothing.
        if not needed or np.isin(choices, list(needed)).any()
    ] or [(np.ones(choices.shape, bool), np.zeros(choices.shape, bool), 0.0)]
    of_lines = np.array([each.of_lines[row] for each, row in zip(evidence, rows, strict=True)], np.float16)
    lines = choices[:, :SHORTLIST]
    # Once one ask has found a line, the others could idle. So a question that names a wanted line must choose it.
    naming = [evidence[0].line_features.index(name) for name in ("subject_asked", "aspect")]
    named = of_lines[:, :, naming].any(axis=2) & np.isin(lines, list(turn.must))
    for at in np.flatnonzero(named.any(axis=1)).tolist() if len(evidence) > 1 else ():
        if evidence[at].ask.clause.form != "statement" or evidence[at].ask.items > 1:
            allowed = np.ones(choices.shape, bool)
            allowed[at] = np.isin(choices[at], list(turn.must)) & np.append(named[at], [False] * len(ACTS))
            goals.append((allowed, np.zeros_like(allowed), NAMED_SHARE * weight))
    allowed, needed, weights = map(np.array, zip(*goals, strict=True))
    of_ask = np.array([each.of_ask for each in evidence])
    return Example(of_lines, of_ask, allowed, needed, weights, np.isin(lines, list(turn.must | turn.may)))


def _goals(turn: LabelledTurn) -> Iterator[tuple[set[str], set[str], float]]:
    must, may, loose = set(turn.must), set(turn.may), 1 - STRICT_SHARE
    if turn.kind == "asks":
        yield must | may | set(ACTS), must | ({"deny"} if turn.only_denials else set()), loose
        yield from ((must | {"deny", "acknowledge"}, {line}, STRICT_SHARE / len(must)) for line in sorted(must))
    elif turn.kind == "absent":
        yield may | set(ACTS), may | {"deny"}, loose
        yield {"deny", "acknowledge"}, {"deny"}, STRICT_SHARE
    elif turn.kind == UNSCRIPTED:
        yield may | set(ACTS), may | {"deny", "not-sure"}, 1.0
    elif turn.kind == "remark":
        yield may | {"acknowledge"}, set(), loose
        yield {"acknowledge"}, set(), STRICT_SHARE
    else:
        yield may | {"acknowledge", "not-sure"}, set(), loose
        yield {"acknowledge", "not-sure"}, {"not-sure"}, STRICT_SHARE


def fit_network(examples: Sequence[Example]) -> Network:
    sample = inputs(*_stack(examples[:: max(len(examples) // 3000, 1)]))
    flat = [rows.reshape(-1, rows.shape[-1]) for rows in sample]
    # The last column is a constant, and stays as it is.
    means = [np.append(rows.mean(axis=0)[:-1], 0).astype(np.float32) for rows in flat]
    scales = [np.append(np.maximum(rows.std(axis=0), 0.2)[:-1], 1).astype(np.float32) for rows in flat]
    members = [_fit_member(examples, means, scales, np.random.default_rng(seed)) for seed in range(MEMBERS)]
    return Network(*(_merge([each[part] for each in members], means[part], scales[part]) for part in range(2)))


def _fit_member(
    examples: Sequence[Example], means: Sequence[Floats], scales: Sequence[Floats], random: np.random.Generator
) -> list[list[Floats]]:
    """AdamW, with a rate that falls to nothing. Each part is `[direct, hidden, output]`."""
    parts = [
        [
            np.zeros((len(mean), width), np.float32),
            random.normal(0, 0.5 * len(mean) ** -0.5, (len(mean), HIDDEN)).astype(np.float32),
            random.normal(0, 0.1, (HIDDEN, width)).astype(np.float32),
        ]
        for mean, width in zip(means, (2, len(ACTS)), strict=True)
    ]
    weights = [each for part in parts for each in part]
    moments = [(np.zeros_like(each), np.zeros_like(each)) for each in weights]
    order = np.concatenate([random.permutation(len(examples)) for _ in range(EPOCHS)])
    batches = np.array_split(order, max(len(order) // BATCH, 1))
    for step, places in enumerate(batches, start=1):
        batch = [examples[place] for place in places]
        rows = [(x - mean) / scale for x, mean, scale in zip(inputs(*_stack(batch)), means, scales, strict=True)]
        for each in rows:
            kept = random.random((len(each), *[1] * (each.ndim - 2), each.shape[-1] - 1), np.float32) > DROPOUT
            each[..., :-1] *= kept / np.float32(1 - DROPOUT)
        rate = RATE * (1 - step / (len(batches) + 1))
        for weight, slope, (first, second) in zip(weights, _gradients(parts, rows, batch), moments, strict=True):
            first += 0.1 * (slope - first)
            second += 0.01 * (slope**2 - second)
            weight -= rate * (first / (np.sqrt(second / (1 - 0.99**step)) + TINY) + DECAY * weight)
    return parts


def _gradients(parts: Sequence[Sequence[Floats]], rows: Sequence[Floats], batch: Sequence[Example]) -> list[Floats]:
    flat = [each.reshape(-1, each.shape[-1]) for each in rows]
    active = [np.maximum(x @ hidden, 0) for x, (_, hidden, _) in zip(flat, parts, strict=True)]
    scores = [x @ direct + units @ output for x, units, (direct, _, output) in zip(flat, active, parts, strict=True)]
    choosing = np.concatenate([scores[0][:, 0].reshape(-1, SHORTLIST), scores[1]], axis=1)
    chances = softmax(choosing.astype(np.float64), axis=1) + TINY**2
    slopes = _score_slopes(chances, batch)
    harmless = np.concatenate([each.harmless for each in batch]).ravel()
    harm = HARM_SHARE * np.sqrt(chances[:, :SHORTLIST].ravel()) * (expit(scores[0][:, 1]) - harmless) / len(batch)
    by_part = np.column_stack([slopes[:, :SHORTLIST].ravel(), harm]).astype(np.float32), slopes[:, SHORTLIST:]
    return [
        each
        for x, units, slope, (_, _, output) in zip(flat, active, by_part, parts, strict=True)
        for each in (x.T @ slope, x.T @ ((slope @ output.T) * (units > 0)), units.T @ slope)
    ]


def _score_slopes(chances: Floats, batch: Sequence[Example]) -> Floats:
    """The gradient of the loss by each ask's scores. A goal is met with the chance Π allowed − Π allowed but idle."""
    firsts = np.cumsum([0, *(len(each.of_ask) for each in batch)])
    asks = np.concatenate([np.tile(np.arange(*firsts[at : at + 2]), len(e.weights)) for at, e in enumerate(batch)])
    sizes = np.array([len(each.of_ask) for each in batch for _ in each.weights])
    starts = np.cumsum(sizes) - sizes
    allowed = np.concatenate([each.allowed.reshape(-1, chances.shape[1]) for each in batch])
    needed = np.concatenate([each.needed.reshape(-1, chances.shape[1]) for each in batch])
    own = chances[asks]
    totals, pulls = [], []
    for mask in (allowed, allowed & ~needed):
        mass = np.maximum((own * mask).sum(axis=1), TINY**3)
        totals.append(np.multiply.reduceat(mass, starts))
        pulls.append(own * mask / mass[:, None] - own)
    totals[1] *= np.logical_or.reduceat(needed.any(axis=1), starts)
    scale = np.concatenate([each.weights for each in batch]) / (totals[0] - totals[1] + 1e-4) / len(batch)
    met, idle = (np.repeat(total * scale, sizes)[:, None] * pull for total, pull in zip(totals, pulls, strict=True))
    slopes = np.zeros(chances.shape)
    np.add.at(slopes, asks, idle - met)
    return slopes.astype(np.float32)


def _stack(examples: Sequence[Example]) -> tuple[Floats, Floats]:
    of_lines = np.concatenate([each.of_lines for each in examples], dtype=np.float32)
    return of_lines, np.concatenate([each.of_ask for each in examples])


def _merge(members: Sequence[Sequence[Floats]], mean: Floats, scale: Floats) -> Layers:
    """The members' mean, for features as they come."""
    direct = sum(each[0] for each in members) / len(members) / scale[:, None]
    direct[-1] -= mean @ direct
    hidden = np.concatenate([each[1] for each in members], axis=1) / scale[:, None]
    return Layers(direct, hidden, -mean @ hidden, np.concatenate([each[2] for each in members]) / len(members))
