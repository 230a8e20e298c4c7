"""The stations: real interviews, each with the script of its case, and the rules by which a reply is judged."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from benchmarks.data import DATA, read_rows
from ranking.bank import Line, describe_lines, load_bank
from ranking.corpus import Corpus, Intention, Question, Response
from ranking.evaluation.replies import KINDS, LabelledTurn, verdict
from ranking.exchange import Exchange

FORMS = ("script", "sheet")
UNSCRIPTED = "unscripted"
"""The kind of a turn whose lines were taken out of the script. Either "no" or "I'm not sure" may suit it."""

Replies = dict[str, list[tuple[LabelledTurn, Exchange]]]
"""By the form that the patient was built from."""


@dataclass(frozen=True)
class Station:
    name: str
    corpora: dict[str, Corpus]
    """The patient in each of `FORMS`."""
    turns: tuple[LabelledTurn, ...]

    @property
    def plain_questions(self) -> list[LabelledTurn]:
        """The sheet's questions, as turns to put to the patient that is built from the script."""
        return [
            LabelledTurn(each.text, "asks", frozenset([each.key]), frozenset())
            for each in self.corpora["sheet"].questions
        ]


def read_stations() -> list[Station]:
    return [_station(path.parent.name) for path in sorted((DATA / "stations").glob("*/turns.csv"))]


def without_punctuation(text: str) -> str:
    return re.sub(r"(?<=\w)[.,;:?!]+(?=\s|$)", "", text.lower())


def figures(replies: Iterable[tuple[LabelledTurn, Exchange]]) -> dict[str, float]:
    """Percentages of the scored turns, then of each kind, then of those with several parts."""
    scored = [(turn, exchange) for turn, exchange in replies if turn.kind in KINDS]
    counts = Counter(verdict(*each) for each in scored)

    def share(flags: Sequence[bool]) -> float:
        return round(100 * sum(flags) / max(len(flags), 1), 1)

    return {
        "proper": round(100 * counts["proper"] / len(scored), 1),
        "wrong": round(100 * (counts["wrong"] + counts["false denial"]) / len(scored), 1),
        "false denials": round(100 * counts["false denial"] / len(scored), 1),
        **{kind: share([verdict(*each) == "proper" for each in scored if each[0].kind == kind]) for kind in KINDS},
        "all parts": share([turn.must <= set(exchange.questions) for turn, exchange in scored if len(turn.must) > 1]),
    }


def _station(name: str) -> Station:
    rows = read_rows(f"stations/{name}/lines.csv")
    described = describe_lines(load_bank(), [Line(row["heading"], row["label"], row["answer"]) for row in rows])
    script = Corpus(
        tuple(
            Question(
                each.question, topic=row["heading"], response_class=row["line"], id=row["line"], label=row["label"]
            )
            for row, each in zip(rows, described, strict=True)
        ),
        responses=tuple(
            Response(row["line"], row["line"], row["answer"], Intention(each.subject, (each.aspect,)))
            for row, each in zip(rows, described, strict=True)
        ),
        bank="history",
    )
    sheet = Corpus(
        tuple(Question(r["question"], topic=r["heading"], response_class=r["line"], id=r["line"]) for r in rows),
        responses=tuple(Response(row["line"], row["line"], row["answer"]) for row in rows),
        bank="history",
    )
    denials = {row["line"] for row in rows if row["denial"]}
    turns = (
        LabelledTurn(row["text"], row["kind"], must, frozenset(row["may"].split()), bool(must) and must <= denials)
        for row in read_rows(f"stations/{name}/turns.csv")
        for must in [frozenset(row["must"].split())]
    )
    return Station(name, {"script": script, "sheet": sheet}, tuple(turns))
