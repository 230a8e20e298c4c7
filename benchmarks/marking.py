"""How well the stations are marked, with every line as an item. An item was asked if it is some turn's `must`."""

import argparse
from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict

from authoring.assessment.marking import read_log, turns_to_review
from authoring.assessment.suspicion import suspicion
from benchmarks.held_out_replies import add_replies_option, held_out_chats
from benchmarks.stations_data import Station, read_stations
from ranking import Exchange
from ranking.evaluation.tables import format_table


def tally(station: Station, chat: Sequence[Exchange]) -> Counter[str]:
    """An item that is only ever a `may` can be neither right nor wrong. A reviewed turn earns its `must`."""
    turns, items = station.turns[: len(chat)], station.corpora["script"].texts
    marks = [read_log(place, asdict(exchange)) for place, exchange in enumerate(chat)]
    asked = {key for turn in turns for key in turn.must}
    others = items.keys() - asked - {key for turn in turns for key in turn.may}
    reviewed = set(turns_to_review(marks, items))
    credited = {key for each in marks for key in each.earned}
    corrected = {key for at, each in enumerate(marks) for key in (turns[at].must if at in reviewed else each.earned)}
    earning = [turn.text for turn, each in zip(turns, marks, strict=True) if each.earned]
    counts = {
        "asked": len(asked),
        "asked and credited": len(asked & credited),
        "others": len(others),
        "others credited": len(others & credited),
        "wrong": len(asked - credited) + len(others & credited),
        "wrong after review": len(asked - corrected) + len(others & corrected),
        "turns": len(turns),
        "reviewed": len(reviewed),
        "flagged": bool(suspicion(earning, items.values())),
        "gap": abs(len(credited & (asked | others)) - len(asked)) / len(asked | others),
        "interviews": 1,
    }
    return Counter(counts)


def figures(tallies: Sequence[Counter[str]]) -> dict[str, float]:
    total = sum(tallies, Counter[str]())
    shares = {
        "Asked, and credited": total["asked and credited"] / total["asked"],
        "Not asked, and credited": total["others credited"] / total["others"],
        "Mean gap in the score": total["gap"] / total["interviews"],
        "Turns to review": total["reviewed"] / total["turns"],
        "Wrong marks that review removes": 1 - total["wrong after review"] / total["wrong"],
        "Flagged as suspect": total["flagged"] / total["interviews"],
    }
    return {name: round(100 * share, 1) for name, share in shares.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add_replies_option(parser)
    chats, stations = held_out_chats(parser.parse_args().replies), read_stations()
    rows = {
        name: figures([tally(each, chats[each.name][: len(each.turns) // parts]) for each in stations])
        for name, parts in (("Whole interviews", 1), ("First halves", 2))
    }
    columns = list(rows["First halves"])
    print(format_table(["Percent", *columns], [[name, *map(str, row.values())] for name, row in rows.items()]))


if __name__ == "__main__":
    main()
