"""The five response rankers on the events corpus, and what choosing a reply adds to a turn.

Run `python -m benchmarks.responses`, or add `speed` for the timings alone.
"""

import argparse
import time
from dataclasses import replace

import numpy as np

from benchmarks.data import events, read_dialogues, read_rows
from ranking.corpus import Corpus, Intention, Response
from ranking.encoder import load_encoder
from ranking.exchange import Exchange
from ranking.responses import slots_in, train_responses
from ranking.responses.experiments import response_experiments


def events_with_responses() -> Corpus:
    responses = tuple(
        Response(
            row["response"],
            row["class"],
            row["text"],
            Intention(
                row["topic"],
                tuple(row["focus"].split()),
                row["speech_act"],
                row["grounding_act"],
                tuple(row["attributes"].split()),
            ),
        )
        for row in read_rows("events/responses.csv")
    )
    return replace(events(), responses=responses)


def print_speed(corpus: Corpus) -> None:
    """Chat through the test dialogues, and through one dialogue of 200 turns, with every slot filled."""
    facts = {slot: slot.upper() for response in corpus.responses for slot in slots_in(response.text)}
    started = time.perf_counter()
    ranker = train_responses(replace(corpus, facts=facts))
    print(f"Training: {time.perf_counter() - started:.1f} s")
    dialogues = [dialogue.turns for dialogue in read_dialogues("events/test.csv")]
    long = tuple(turn for turns in dialogues for turn in turns)[:200]
    for name, chats in (("Test dialogues", dialogues), ("One dialogue of 200 turns", [long])):
        times = []
        for turns in chats:
            history: list[Exchange] = []
            for turn in turns:
                started = time.perf_counter()
                history.append(ranker.respond(Exchange(turn.text, (), "answer", turn.questions), history))
                times.append(1000 * (time.perf_counter() - started))
        print(f"{name}: median {np.median(times):.2f} ms a turn, 95th percentile {np.percentile(times, 95):.2f} ms")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("only", nargs="?", choices=["speed"])
    corpus = events_with_responses()
    if not parser.parse_args().only:
        print(response_experiments(corpus, encoder=load_encoder(), test=read_dialogues("events/test.csv")), end="\n\n")
    print_speed(corpus)


if __name__ == "__main__":
    main()
