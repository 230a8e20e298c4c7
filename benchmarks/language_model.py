"""What a language model adds on the stations. It uses BEDSIDE_LM_URL, BEDSIDE_LM_MODEL and BEDSIDE_LM_KEY."""

import argparse
import os
from collections.abc import Sequence

from benchmarks.held_out_replies import add_replies_option, held_out_chats
from benchmarks.stations_data import read_stations
from ranking import Exchange, Model, load_encoder, train
from ranking.evaluation.replies import LabelledTurn
from ranking.evaluation.tables import format_table
from ranking.language.reading import MOST_LINES, Act, Reading, candidates, read_turn
from ranking.language.server import Server
from ranking.language.trial import Reader, Trial

ACTS: dict[str, Act] = {"absent": "deny", "remark": "acknowledge"}


def the_labels(model: Model) -> Reader:
    """A perfect model, held to the same candidates and the same most lines as a real one."""

    def read(turn: LabelledTurn, local: Exchange, _: Sequence[Exchange]) -> Reading:
        lines = tuple(key for key in candidates(model, local) if key in turn.must)[:MOST_LINES]
        return Reading("answer" if lines else ACTS.get(turn.kind, "unsure"), lines, 0)

    return read


def the_model(server: Server, model: Model, seconds: float) -> Reader:
    return lambda _, local, history: read_turn(server, model, local, history, seconds)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--labels", action="store_true", help="let the labels stand in for a perfect model")
    parser.add_argument("--every", type=int, default=1, metavar="N", help="use only every Nth station")
    parser.add_argument("--seconds", type=float, default=60, help="how long to wait for a call")
    add_replies_option(parser)
    options = parser.parse_args()
    url, name, key = (os.environ.get(f"BEDSIDE_LM_{part}", "") for part in ("URL", "MODEL", "KEY"))
    if not (options.labels or (url and name)):
        parser.error("set BEDSIDE_LM_URL and BEDSIDE_LM_MODEL, or give --labels")
    chats, server, encoder, trial = held_out_chats(options.replies), Server(url, name, key), load_encoder(), Trial()
    for station in read_stations()[:: options.every]:
        model = train(station.corpora["script"], encoder=encoder).model
        reader = the_labels(model) if options.labels else the_model(server, model, options.seconds)
        trial.play(model, station.turns, chats[station.name], reader)
    row = {"model": "The labels" if options.labels else name, "turns": trial.turns} | trial.figures
    print(format_table([each.replace("_", " ").capitalize() for each in row], [[*map(str, row.values())]]))
    for fault, count in trial.faults.most_common():
        print(f"{count} calls: {fault}")


if __name__ == "__main__":
    main()
