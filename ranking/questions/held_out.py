"""What a model made of a text whose label it had not seen."""

from dataclasses import dataclass

from ranking.exchange import Decision, Guess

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
