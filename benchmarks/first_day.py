"""A patient's first day with the bank: the figures of docs/results.md.

Run `python -m benchmarks.first_day`, or name some of the parts.
"""

import argparse
import statistics
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from unittest.mock import patch

from benchmarks import cosine_search, data
from benchmarks.fit_shared_weights import TYPED_DIALOGUES, station_examples, typed_examples
from benchmarks.questions import Setting, metrics_table
from benchmarks.shared_network import fit_network
from benchmarks.stations_data import FORMS, Replies, Station, figures, read_stations, without_punctuation
from ranking import Corpus, load_encoder, train
from ranking.encoder import DEFAULT_SECOND_ENCODER, Encoder
from ranking.evaluation.tables import format_table
from ranking.interview.network import Network

FOLDS = 4
CURVE = (0, 1, 3, 10, 30, TYPED_DIALOGUES)


@contextmanager
def in_place_of_the_shipped(network: Network) -> Iterator[None]:
    with patch("ranking.questions.banked.shipped_network", return_value=network):
        yield


def replay(station: Station, encoder: Encoder | None) -> Replies:
    """Each reply follows the patient's own earlier replies, right or wrong."""
    texts, replies = [turn.text for turn in station.turns], Replies()
    for form in FORMS:
        model = train(station.corpora[form], encoder=encoder).model
        chats = model.answer_dialogues([texts, [*map(without_punctuation, texts)]])
        for name, chat in zip((form, f"{form}, no punctuation"), chats, strict=True):
            replies[name] = list(zip(station.turns, chat, strict=True))
    return replies


def cross_validate(encoder: Encoder | None) -> dict[str, Replies]:
    """Each station's replies, by its name, with weights that were fitted without that station."""
    everything, typed, replies = read_stations(), typed_examples(encoder), dict[str, Replies]()
    examples = [station_examples(station, encoder) for station in everything]
    for fold in range(FOLDS):
        seen = [each for place, own in enumerate(examples) if place % FOLDS != fold for each in own]
        with in_place_of_the_shipped(fit_network([*seen, *typed])):
            for station in everything[fold::FOLDS]:
                replies[station.name] = replay(station, encoder)
    return replies


def stations(encoder: Encoder | None) -> str:
    return replies_table(list(cross_validate(encoder).values()))


def replies_table(replies: Sequence[Replies]) -> str:
    rows = {name: figures(pair for each in replies for pair in each[name]) for name in replies[0]}
    return format_table(
        ["Built from", *rows[FORMS[0]]], [[name, *map(str, row.values())] for name, row in rows.items()]
    )


def cosine(encoder: Encoder | None) -> str:
    encoders = [encoder or load_encoder(), load_encoder(DEFAULT_SECOND_ENCODER)]
    tables = (replies_table(cosine_search.cross_validate(read_stations(), each, FOLDS)) for each in encoders)
    return "\n\n".join(f"{each.name}\n{table}" for each, table in zip(encoders, tables, strict=True))


def curve(encoder: Encoder | None, sizes: Sequence[int] = CURVE) -> str:
    """The typed patient with the bank, tested on the dialogues that the shared weights have not seen."""
    corpus = replace(data.patient(), bank="history")
    splits = [
        (replace(corpus, dialogues=corpus.dialogues[:size]), corpus.dialogues[TYPED_DIALOGUES:]) for size in sizes
    ]
    runs = dict(zip(map(str, sizes), Setting(encoder).predict(splits), strict=True))
    return metrics_table("Dialogues annotated", runs)


def stranger(encoder: Encoder | None) -> str:
    """The typed patient with names alone, and with weights that have seen none of its dialogues."""
    examples = [each for station in read_stations() for each in station_examples(station, encoder)]
    with in_place_of_the_shipped(fit_network(examples)):
        return curve(encoder, [0])


def speed(encoder: Encoder | None) -> str:
    """On the longest script. Run it alone, so that the encoder has read nothing yet."""
    everything = read_stations()
    station = max(everything, key=lambda each: len(each.corpora["script"].questions))
    corpus, rows = station.corpora["script"], []
    taught = replace(corpus, questions=(replace(corpus.questions[0], variants=("who is this",)), *corpus.questions[1:]))
    for place, (name, patient) in enumerate({"Script alone": corpus, "With a variant": taught}.items()):
        texts = [turn.text for each in everything[place::12] for turn in each.turns]
        rows.append([name, *_timed(patient, texts, encoder)])
    return format_table(["Patient", "Training and a first reply", "Median turn", "Slowest tenth from"], rows)


def _timed(corpus: Corpus, texts: Sequence[str], encoder: Encoder | None) -> list[str]:
    started = time.perf_counter()
    model = train(corpus, encoder=encoder).model
    history = [model.answer("hello")]
    ready, turns = time.perf_counter() - started, []
    for text in texts:
        started = time.perf_counter()
        history.append(model.answer(text, history[-40:]))
        turns.append(1000 * (time.perf_counter() - started))
    return [f"{ready:.1f} s", f"{statistics.median(turns):.1f} ms", f"{statistics.quantiles(turns, n=10)[-1]:.1f} ms"]


def main() -> None:
    parts = {part.__name__: part for part in (speed, stations, cosine, curve, stranger)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"any of {', '.join(parts)}; all by default")
    parser.add_argument("--no-encoder", action="store_true")
    arguments = parser.parse_args()
    if unknown := set(arguments.parts) - parts.keys():
        parser.error(f"no such part: {', '.join(sorted(unknown))}")
    for name in arguments.parts or parts:
        print(parts[name](None if arguments.no_encoder else load_encoder()), end="\n\n", flush=True)


if __name__ == "__main__":
    main()
