"""The stations' peer: say the line that is nearest to the turn. If none is near, deny a question, or acknowledge."""

from collections.abc import Sequence
from itertools import product

import numpy as np

from benchmarks.stations_data import FORMS, Replies, Station, figures
from ranking.encoder import Encoder
from ranking.exchange import Exchange

Setting = tuple[float, float]
"""How much a line's answer counts beside its name, and the least cosine at which it is said."""

SETTINGS: list[Setting] = list(product((0.0, 0.25, 0.5, 0.75, 1.0), np.arange(0.2, 0.8, 0.025).tolist()))


def cross_validate(stations: Sequence[Station], encoder: Encoder, folds: int) -> list[Replies]:
    """Each fold gets the setting with the most proper replies, less wrong ones, on the other folds."""
    replies = [Replies() for _ in stations]
    for form in FORMS:
        cosines = [_cosines(station, form, encoder) for station in stations]
        tried = {
            each: [_replay(*pair, form, each) for pair in zip(stations, cosines, strict=True)] for each in SETTINGS
        }
        for fold in range(folds):
            seen = (
                figures(pair for place, own in enumerate(chats) if place % folds != fold for pair in own[form])
                for chats in tried.values()
            )
            best = SETTINGS[int(np.argmax([each["proper"] - each["wrong"] for each in seen]))]
            for place in range(fold, len(stations), folds):
                replies[place] |= tried[best][place]
    return replies


def _cosines(station: Station, form: str, encoder: Encoder) -> np.ndarray:
    """(2, turns, lines): to each line's label or question, and to its answer."""
    corpus, turns = station.corpora[form], encoder.encode([turn.text for turn in station.turns])
    names = [question.label or question.text for question in corpus.questions]
    return np.stack([turns @ encoder.encode(texts).T for texts in (names, [each.text for each in corpus.responses])])


def _replay(station: Station, cosines: np.ndarray, form: str, setting: Setting) -> Replies:
    (share, least), lines = setting, station.corpora[form].questions

    def reply(text: str, scores: np.ndarray) -> Exchange:
        if scores.max() >= least:
            return Exchange(text, (), "answer", (lines[scores.argmax()].key,))
        return Exchange(text, (), "answer", (), acts=("deny" if "?" in text else "okay",))

    rows = (1 - share) * cosines[0] + share * cosines[1]
    return {form: [(turn, reply(turn.text, scores)) for turn, scores in zip(station.turns, rows, strict=True)]}
