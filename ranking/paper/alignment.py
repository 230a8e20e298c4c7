"""A Meteor-style alignment and its score (Denkowski and Lavie, 2011). The search is greedy, and has no paraphrases."""

from collections.abc import Sequence

import numpy as np

from ranking.loglinear import Floats
from ranking.paper.pairs import WIDTH, Masks, Pairs, matched_grams

STAGE_WORTH = (1.0, 0.6, 0.8)
RECALL_SHARE = 0.85
PENALTY, PENALTY_POWER = 0.6, 0.2


def align(pairs: Pairs, stages: Sequence[Masks]) -> tuple[Masks, Floats]:
    """Match words one to one, by the exact, stem and synonym `stages` in turn. Gives the alignment and its score."""
    aligned = np.zeros((WIDTH + 1, len(pairs.asked)), dtype=np.uint32)
    taken = np.zeros(len(pairs.asked), dtype=np.uint32)
    worth = np.zeros(len(pairs.asked))
    for masks, stage_worth in zip(stages, STAGE_WORTH, strict=True):
        for place, options in enumerate(np.ascontiguousarray(masks.T)):
            free = options & ~taken * (aligned[place] == 0)
            # Carrying on from the word before keeps the alignment in few pieces. Otherwise take the lowest bit.
            onward = free & (aligned[place - 1] << 1)
            chosen = np.where(onward != 0, onward, free & (~free + 1))
            aligned[place] |= chosen
            taken |= chosen
            worth += stage_worth * (chosen != 0)
    alignment = np.ascontiguousarray(aligned[:WIDTH].T)
    lengths = (pairs.texts.words >= 0).sum(axis=1)
    asked, compared = lengths[pairs.asked], lengths[pairs.compared]
    matched = np.bitwise_count(taken)
    pieces = matched - matched_grams(alignment, 2)[0].sum(axis=1)
    whole = (pieces == 1) & (matched == asked) & (matched == compared)
    penalty = PENALTY * (pieces / np.maximum(matched, 1)) ** PENALTY_POWER * ~whole
    mean = worth / np.maximum(RECALL_SHARE * compared + (1 - RECALL_SHARE) * asked, 1)
    return alignment, (mean * (1 - penalty)).astype(np.float32)
