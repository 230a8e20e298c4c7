"""Plays labelled interviews with a language model and without it, to show whether it helps."""

import csv
import statistics
import time
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from importlib.resources import files

from ranking.corpus import Corpus, Question, Response
from ranking.evaluation.replies import KINDS, LabelledTurn, verdict
from ranking.exchange import Exchange
from ranking.language.reading import Reading, as_read, is_doubtful
from ranking.language.server import NoAnswer
from ranking.model import Model

Reader = Callable[[LabelledTurn, Exchange, Sequence[Exchange]], Reading]
"""Reads a turn, given the local ranker's exchange and the earlier ones. Only a stand-in may look at the labels."""


@dataclass(slots=True)
class Trial:
    alone: Counter[str] = field(default_factory=Counter)
    helped: Counter[str] = field(default_factory=Counter)
    delays: list[float] = field(default_factory=list)
    faults: Counter[str] = field(default_factory=Counter)
    tokens: int = 0
    turns: int = 0

    def play(self, model: Model, turns: Sequence[LabelledTurn], chat: Sequence[Exchange], reader: Reader) -> None:
        """`chat` is the interview with no language model. Each turn is read with that as its context."""
        for place, (turn, alone) in enumerate(zip(turns, chat, strict=True)):
            reading = self._read(reader, turn, alone, chat[:place]) if is_doubtful(alone) else None
            self.turns += 1
            if turn.kind in KINDS:
                self.alone[verdict(turn, alone)] += 1
                self.helped[verdict(turn, as_read(model, alone, chat[:place], reading) if reading else alone)] += 1

    def _read(self, reader: Reader, turn: LabelledTurn, local: Exchange, chat: Sequence[Exchange]) -> Reading | None:
        started = time.perf_counter()
        try:
            reading = reader(turn, local, chat)
        except NoAnswer as fault:
            self.faults[str(fault)] += 1
            self.tokens += fault.tokens
            return None
        finally:
            self.delays.append(time.perf_counter() - started)
        self.tokens += reading.tokens
        return reading

    @property
    def figures(self) -> dict[str, float]:
        """Percentages of the turns, and then what a call costs."""

        def shares(counts: Counter[str], suffix: str) -> dict[str, float]:
            found = {"proper": counts["proper"], "wrong": counts["wrong"] + counts["false denial"]}
            return {name + suffix: round(100 * count / counts.total(), 1) for name, count in found.items()}

        calls = len(self.delays)
        return {
            **shares(self.alone, "_alone"),
            **shares(self.helped, ""),
            "sent": round(100 * calls / self.turns, 1),
            "calls": calls,
            "failed": self.faults.total(),
            "tokens_a_call": round(self.tokens / max(calls, 1)),
            "median_seconds": round(statistics.median(self.delays or [0]), 2),
        }

    @property
    def conclusion(self) -> str:
        """`worse` if it gives fewer proper replies or more wrong ones, else `better` or `same`."""
        found = self.figures
        if found["proper"] < found["proper_alone"] or found["wrong"] > found["wrong_alone"]:
            return "worse"
        return "better" if found["proper"] > found["proper_alone"] or found["wrong"] < found["wrong_alone"] else "same"


def trial_case() -> tuple[Corpus, list[LabelledTurn]]:
    """A short case with an interview that is hard on purpose. Both are model-written and model-labelled."""
    lines, turns = (
        list(csv.DictReader((files(__package__) / f"trial_{name}.csv").read_text("utf-8").splitlines()))
        for name in ("lines", "turns")
    )
    corpus = Corpus(
        tuple(Question(row["question"], response_class=row["line"], id=row["line"]) for row in lines),
        responses=tuple(Response(row["line"], row["line"], row["words"]) for row in lines),
        bank="history",
    )
    return corpus, [
        LabelledTurn(row["text"], row["kind"], frozenset(row["must"].split()), frozenset(row["may"].split()))
        for row in turns
    ]
