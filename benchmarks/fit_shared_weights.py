"""Fits the weights that all patients with a bank share, and writes them into `ranking/interview/`.

Run `python -m benchmarks.fit_shared_weights` after a change to the features. docs/results.md credits the corpora.
"""

import argparse
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from benchmarks import data
from benchmarks.shared_network import Example, example_of, fit_network
from benchmarks.stations_data import LabelledTurn, Station, read_stations, without_punctuation
from ranking import interview
from ranking.corpus import Corpus
from ranking.encoder import DEFAULT_ENCODER, Encoder, load_encoder
from ranking.exchange import Exchange
from ranking.interview.network import weights_file
from ranking.interview.state import State
from ranking.questions import train_questions

TYPED_DIALOGUES = 64
"""The typed interviews after these are kept for testing."""
TYPED_WEIGHT = 0.5


def station_examples(station: Station, encoder: Encoder | None) -> list[Example]:
    """Each turn four times: for the script and for the sheet, with its punctuation and without."""
    bare = [replace(turn, text=without_punctuation(turn.text)) for turn in station.turns]
    corpora = station.corpora.values()
    return [each for corpus in corpora for each in _examples(corpus, [station.turns, bare], encoder, 1.0)]


def typed_examples(encoder: Encoder | None) -> list[Example]:
    """Students' typed turns to a patient with hundreds of questions, some of them remarks, and no script."""
    corpus = data.patient()
    dialogues = [
        [LabelledTurn(t.text, "asks" if t.questions else "skip", frozenset(t.questions), frozenset()) for t in d.turns]
        for d in corpus.dialogues[:TYPED_DIALOGUES]
    ]
    return list(_examples(replace(corpus, dialogues=(), bank="history"), dialogues, encoder, TYPED_WEIGHT))


def _examples(
    corpus: Corpus, dialogues: Sequence[Sequence[LabelledTurn]], encoder: Encoder | None, weight: float
) -> Iterator[Example]:
    ranker = train_questions(corpus, encoder=encoder).ranker
    banked, places = ranker.banked, {key: place for place, key in enumerate(ranker.questions)}
    assert banked
    for turns in dialogues:
        history: list[Exchange] = []
        for turn in turns:
            asks = banked.asks_of(turn.text, ranker.reader.lexicon)
            if turn.kind != "skip":
                state = State.after(history, places, banked.witness.case, banked.bank)
                yield example_of(turn, banked.witness.gather(asks, state), ranker.questions, weight)
            absent = turn.kind == "absent"
            said, denied = sorted(turn.must, key=places.__getitem__), asks[-1].frame.subjects * absent
            history.append(Exchange(turn.text, (), "answer", tuple(said), acts=("deny",) * absent, denied=denied))


def main() -> None:
    argparse.ArgumentParser(description=__doc__).parse_args()
    stations = read_stations()
    for encoder in (load_encoder(DEFAULT_ENCODER), None):
        examples = [each for station in stations for each in station_examples(station, encoder)]
        network = fit_network([*examples, *typed_examples(encoder)])
        path = Path(interview.__file__).with_name(weights_file(encoder=encoder is not None))
        arrays = {name: array.astype(np.float16) for name, array in network.to_arrays().items()}
        np.savez_compressed(path, allow_pickle=False, **arrays)
        print(f"Wrote {path.name}")


if __name__ == "__main__":
    main()
