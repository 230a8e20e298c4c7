"""What a model made of a text whose label it had not seen."""

from collections.abc import Mapping
from dataclasses import dataclass

from ranking.exchange import Decision, Exchange, Guess

Reasons = tuple[tuple[str, float], ...]


@dataclass(frozen=True, slots=True)
class HeldOut:
    text: str
    questions: tuple[str, ...]
    """The true questions. None if the text is out of scope."""
    dialogue: int | None
    turn: int | None
    """Indexes into the corpus, or into the test dialogues. Both are None for a variant."""
    guesses: tuple[Guess, ...]
    decision: Decision
    variant: str = ""
    """For a failure, the wording of the wrong question that the text was closest to."""
    reasons: Reasons = ()
    """For a failure, the kinds of evidence that favoured the wrong question over the right one, strongest first."""

    @property
    def right(self) -> bool:
        """Whether the best guess is a true question. It never is for a text that is out of scope."""
        return self.guesses[0].question in self.questions


def decision_about_lines(exchange: Exchange) -> Decision:
    """A denial or an acknowledgement answers the learner, but with no question. For a report, it is a fallback."""
    return "fallback" if exchange.decision == "answer" and not exchange.questions else exchange.decision


def strongest_first(gains: Mapping[str, float]) -> Reasons:
    favouring = [(reason, round(float(gain), 2)) for reason, gain in gains.items() if gain >= 0.01]
    return tuple(sorted(favouring, key=lambda pair: -pair[1]))
