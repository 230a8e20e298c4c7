"""Fits the weights that all patients with a bank share, and writes them into `ranking/interview/`.

Run `python -m benchmarks.fit_shared_weights` after a change to the features. docs/results.md credits the corpora.
"""

import argparse
import random
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from benchmarks import data
from benchmarks.drills import drills, shortened
from benchmarks.shared_network import Example, example_of, fit_network
from benchmarks.stations_data import Station, read_stations, without_punctuation
from ranking import interview
from ranking.bank import load_bank
from ranking.corpus import Corpus
from ranking.encoder import DEFAULT_ENCODER, Encoder, load_encoder
from ranking.evaluation.replies import LabelledTurn
from ranking.exchange import Exchange
from ranking.interview.case import Case
from ranking.interview.network import weights_file
from ranking.interview.state import State
from ranking.questions import train_questions

TYPED_DIALOGUES = 64
"""The typed interviews after these are kept for testing."""
TYPED_WEIGHT = 0.5
SHORTENED_WEIGHT = 0.5


def station_examples(station: Station, encoder: Encoder | None) -> list[Example]:
    """Each turn four times: for the script and for the sheet, with its punctuation and without.

    Drills follow, and for the script the sheet's questions. Last, the turns are put to a shortened script.
    """
    bare = [replace(turn, text=without_punctuation(turn.text)) for turn in station.turns]
    bank, examples = load_bank(), list[Example]()
    for form, corpus in station.corpora.items():
        chance, keys = random.Random(f"{station.name} {form}"), list(corpus.texts)
        made = list(drills(Case.of(corpus, bank), bank, keys, chance))
        plain = station.plain_questions if form == "script" else []
        examples += _examples(corpus, [station.turns, bare, *_in_any_order([*made, *plain], chance)], encoder, 1.0)
        briefer, turns = shortened(corpus, [*station.turns, *plain], chance)
        real, plain = turns[: len(station.turns)], turns[len(station.turns) :]
        examples += _examples(briefer, [real, *_in_any_order(plain, chance)], encoder, SHORTENED_WEIGHT)
    return examples


def _in_any_order(turns: Sequence[LabelledTurn], chance: random.Random) -> list[list[LabelledTurn]]:
    """Half make one long dialogue, and the rest short ones, since an author tries any question first."""
    mixed, half = chance.sample(turns, len(turns)), len(turns) // 2
    return [mixed[:half], *(mixed[at : at + 2] for at in range(half, len(mixed), 2))]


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
