"""Hears a turn for a patient with a bank: which lines it asks for, and what to do about the rest of it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from ranking.exchange import Exchange, Guess
from ranking.interview.asks import Ask
from ranking.interview.choices import Choice, asks_if_well, asks_if_wrong, to_exchange
from ranking.interview.evidence import Evidence, Witness
from ranking.interview.follow_ups import asks_for_more, asks_to_repeat
from ranking.interview.network import ACTS, Network
from ranking.interview.state import State
from ranking.loglinear import Booleans, Floats

GUESSES = 5
DENY_CHANCE = 0.5
REMARK_CHANCE = 0.3
ASK_BACK_CHANCE = 0.5
"""With this much of the chance on lines, and none of them likely enough, the patient asks what is meant."""
FURTHER_LINE_CHANCE = 0.3
SURE = 0.9


@dataclass(frozen=True, eq=False)
class Heard:
    """An ask, with the chance of each line and then of each of `ACTS`."""

    evidence: Evidence
    chances: Floats
    pinned: bool = False
    """Whether an author has said what this very text asks, so that no rule may say otherwise."""
    missed: tuple[int, ...] = ()
    """The lines whose wordings it nearly matches, but for a person, body part, drug, number or negation."""

    @property
    def lines(self) -> Floats:
        return self.chances[: -len(ACTS)]


class Listener:
    """It never changes, and threads may share it."""

    def __init__(self, keys: Sequence[str], witness: Witness, network: Network, alike: Booleans) -> None:
        """`alike` is (questions, questions): true where two give the same reply, or mean the same."""
        self.keys, self.witness, self.network, self._alike = keys, witness, network, alike
        self.bank = witness.bank
        self._places: Mapping[str, int] = {key: place for place, key in enumerate(keys)}

    def state_after(self, history: Sequence[Exchange]) -> State:
        return State.after(history, self._places, self.witness.case, self.bank)

    def will_do(self, key: str, wanted: Sequence[int]) -> bool:
        """Whether answering this question gives the reply of one that was wanted."""
        return bool(self._alike[self._places[key], list(wanted)].any())

    def hear(self, asks: Sequence[Ask], state: State) -> list[Heard]:
        """By the shared weights alone."""
        heard = []
        for evidence in self.witness.gather(asks, state):
            scores = self.network.scores(evidence.of_lines, evidence.of_ask)
            shares = np.exp(scores - scores.max())
            chances = np.zeros(len(self.keys) + len(ACTS))
            chances[[*evidence.lines, *range(-len(ACTS), 0)]] = shares / shares.sum()
            heard.append(Heard(evidence, chances))
        return heard

    def decide(self, text: str, heard: Sequence[Heard], main: int, state: State, threshold: float) -> Exchange:
        """`main` is the place of the ask whose guesses stand for the turn."""
        choices = [self._choose(each, state, threshold) for each in heard]
        said = [line for each in choices for line in each.lines]
        return to_exchange(text, choices, self.keys, self.guesses(heard, main, said))

    def guesses(self, heard: Sequence[Heard], main: int, said: Sequence[int] = ()) -> tuple[Guess, ...]:
        chances = heard[main].lines.copy()
        best = int(chances.argmax())
        top = chances[best] = min(float(chances @ self._alike[best]), 1.0)
        for line in said:
            chances[line] = min(max(each.lines[line] for each in heard), top) if line != best else top
        order = dict.fromkeys([best, *np.argsort(-chances, kind="stable")[:GUESSES].tolist()])
        return tuple(Guess(self.keys[line], float(chances[line])) for line in order)[:GUESSES]

    def _choose(self, heard: Heard, state: State, threshold: float) -> Choice:
        ask, subjects = heard.evidence.ask, self.witness.subjects
        deny, acknowledge, _ = heard.chances[-len(ACTS) :]
        if state.turns and asks_to_repeat(ask.text) and not heard.pinned and heard.lines.max() < SURE:
            return Choice(ask, act="repeat")
        if state.last and asks_for_more(ask.text) and not heard.pinned:
            return self._go_on(heard, state)
        out = subjects.ruled_out(ask, state)
        out[list(heard.missed)] = True
        lines = heard.lines if heard.pinned else heard.lines * ~out
        best = int(lines.argmax())
        chance = lines @ self._alike[best]
        if heard.pinned and chance:
            return Choice(ask, (best,))
        if chance >= threshold and chance > deny:
            further = np.flatnonzero((lines >= max(FURTHER_LINE_CHANCE, threshold - 0.15)) & ~self._alike[best])
            return Choice(ask, tuple(sorted([best, *further.tolist()])))
        lost = heard.lines.sum() - lines.sum()
        if deny + lost * (ask.clause.form != "wh") >= DENY_CHANCE:
            return self._deny(ask, lines)
        if acknowledge >= REMARK_CHANCE:
            return Choice(ask, act=self._remark(ask))
        return Choice(ask, act="ask-back" if lines.sum() >= ASK_BACK_CHANCE else "not-sure")

    def _deny(self, ask: Ask, lines: Floats) -> Choice:
        frame, subjects = ask.frame, self.witness.subjects
        if not frame.aspects and not ask.wants_others and (affirming := subjects.affirming(frame)):
            return Choice(ask, (max(affirming, key=lines.__getitem__),))
        kinds = {self.bank.kind(name) for name in frame.subjects}
        if subjects.is_withheld(frame) or (kinds == {"fact"} and not asks_if_wrong(ask.text)):
            return Choice(ask, act="not-sure")
        # Only a plain subject can be denied by name: "no trouble with pain" is false of a patient whose knee hurts.
        plain = not frame.aspects and not frame.people and not subjects.mentioned(frame)
        denied = frame.subjects if plain and kinds <= {"symptom", "condition"} else ()
        return Choice(ask, act="normal" if asks_if_well(ask.text) else "deny", denied=denied)

    def _go_on(self, heard: Heard, state: State) -> Choice:
        """The likeliest unsaid line on the last line's subject."""
        more = [line for line in self.witness.subjects.continuing(state.last[-1]) if line not in state.said]
        if not more:
            return Choice(heard.evidence.ask, act="nothing-more")
        return Choice(heard.evidence.ask, (max(more, key=heard.lines.__getitem__),))

    def _remark(self, ask: Ask) -> str:
        return self.witness.meaning.remark_of(self.witness.look_up([ask.text])[0], ask)


def main_ask(heard: Sequence[Heard], own: Floats | None) -> int:
    """The ask that most surely wants a line. `own` holds the patient's own confidences for the whole turn."""
    fits = [each.lines.max() + (2 * each.lines @ own if own is not None else 0) for each in heard]
    # An interview's turn ends on its question.
    return max(range(len(heard)), key=lambda at: fits[at] + (0.3 if at == len(heard) - 1 else 0))
