"""Hears a turn for a patient with a bank: which lines it asks for, and what to do about the rest of it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from ranking.bank import Frame
from ranking.exchange import Exchange, Guess
from ranking.interview.asks import Ask
from ranking.interview.choices import DENIALS, Choice, asks_if_well, asks_if_wrong, to_exchange
from ranking.interview.evidence import SHORTLIST, Evidence, Witness
from ranking.interview.follow_ups import asks_for_an_account, asks_for_more, asks_to_repeat
from ranking.interview.network import ACTS, Network
from ranking.interview.remarks import acknowledgement, is_gibberish
from ranking.interview.state import State
from ranking.loglinear import Booleans, Floats

GUESSES = 5
LEAST_CHANCE = 0.2
"""No line is the answer to an ask with less of a chance, however harmless it would be."""
SECOND_ASK_CAUTION = 4.0
"""Once a turn has an answer, the line for another of its asks must be this many times surer, unless it names it."""
DENY_ALLOWANCE = 0.2
"""A denial needs this much less of a chance than a line does, and never less than `LEAST_DENY_CHANCE`."""
LEAST_DENY_CHANCE = 0.4
REMARK_CHANCE = 0.25
ASK_BACK_CHANCE = 0.5
"""With this much of the chance on lines, and none of them likely enough, the patient asks what is meant."""
LISTED_RISK = 0.4
MOST_FURTHER_LINES = 2
"""A broad ask, such as "any conditions?", gets this many more of the lines under it, if none is riskier than that."""
AFFIRMING_CHANCE = 0.05
OTHER_SYMPTOM_RISK = 0.6
LEAST_LEFT = 0.3
SURE = 0.9


@dataclass(frozen=True, eq=False)
class Heard:
    """An ask, with the chance of each line and then of each of `ACTS`."""

    evidence: Evidence
    chances: Floats
    risks: Floats
    """The chance that each line would be a wrong reply."""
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
        return [self.weigh(evidence) for evidence in self.witness.gather(asks, state)]

    def weigh(self, evidence: Evidence) -> Heard:
        chances, risks = np.zeros(len(self.keys) + len(ACTS)), np.ones(len(self.keys))
        chances[[*evidence.lines, *range(-len(ACTS), 0)]], risks[evidence.lines] = self.network.chances(
            evidence.of_lines, evidence.of_ask
        )
        return Heard(evidence, chances, risks)

    def decide(self, text: str, heard: Sequence[Heard], main: int, state: State, threshold: float) -> Exchange:
        """`main` is the place of the ask whose guesses stand for the turn."""
        choices = [self._choose(each, state, threshold, 1.0) for each in heard]
        if len(answered := [at for at, each in enumerate(choices) if each.lines]) > 1:
            answered.remove(max(answered, key=lambda at: heard[at].lines.max()))
            for at in answered:
                if not self.witness.subjects.names(heard[at].evidence.ask, int(heard[at].lines.argmax())):
                    choices[at] = self._choose(heard[at], state, threshold, SECOND_ASK_CAUTION)
        said = [line for each in choices for line in each.lines]
        exchange = to_exchange(text, choices, self.keys, self.guesses(heard, main, said))
        certainty = min(self._certainty(*each) for each in zip(heard, choices, strict=True))
        return replace(exchange, certainty=min(certainty, 1.0))

    def _certainty(self, heard: Heard, choice: Choice) -> float:
        """The chance of what was done about an ask. In asking back, or not being sure, there is none."""
        if choice.lines:
            return float(heard.lines @ self._alike[list(choice.lines)].any(axis=0))
        if choice.act in ("ask-back", "not-sure"):
            return 0.0
        if choice.act in ("repeat", "nothing-more"):
            return 1.0
        return float(heard.chances[ACTS.index("deny" if choice.act in DENIALS else "acknowledge") - len(ACTS)])

    def guesses(self, heard: Sequence[Heard], main: int, said: Sequence[int] = ()) -> tuple[Guess, ...]:
        chances = heard[main].lines.copy()
        best = int(chances.argmax())
        top = chances[best] = min(float(chances @ self._alike[best]), 1.0)
        for line in said:
            chances[line] = min(max(each.lines[line] for each in heard), top) if line != best else top
        order = dict.fromkeys([best, *np.argsort(-chances, kind="stable")[:GUESSES].tolist()])
        return tuple(Guess(self.keys[line], float(chances[line])) for line in order)[:GUESSES]

    def _choose(self, heard: Heard, state: State, threshold: float, caution: float) -> Choice:
        ask, subjects = heard.evidence.ask, self.witness.subjects
        if heard.pinned and heard.lines.any():
            return Choice(ask, (int(heard.lines.argmax()),))
        if heard.evidence.alone and not ask.frame.named and is_gibberish(ask.text) and heard.lines.max() < SURE:
            return Choice(ask, act="ask-back")
        if state.turns and asks_to_repeat(ask.text) and heard.lines.max() < SURE:
            return Choice(ask, act="repeat")
        if state.last and asks_for_more(ask.text) and not ask.lead.named:
            return _next_of(subjects.continuing(state.last[-1]), heard, state) or Choice(ask, act="nothing-more")
        heard = self._without_near_misses(heard, state)
        lines, (deny, acknowledge, unsure) = heard.lines, heard.chances[-len(ACTS) :]
        if ask.clause.form in ("yes-no", "any") and self._is_plain_complaint(ask.frame):
            # A patient knows whether it has a symptom or a condition.
            deny += unsure
        best = int(lines.argmax())
        chance = lines @ self._alike[best]
        # With no better knowledge of the risk than `1 - chance`, this is `chance >= threshold`.
        risk = min(heard.risks[best], 1 - chance)
        if chance >= max(deny, LEAST_CHANCE) and chance * (1 - threshold) >= caution * threshold * risk:
            return Choice(ask, tuple(sorted([best, *self._further_lines(heard, state)])))
        if asks_for_an_account(ask.text) and (choice := _next_of(subjects.on_the_complaint(ask.frame), heard, state)):
            return choice
        if deny >= max(threshold - DENY_ALLOWANCE, LEAST_DENY_CHANCE):
            return self._deny(heard, state)
        if acknowledge >= REMARK_CHANCE:
            nearest = self.witness.meaning.nearest_remark(self.witness.look_up([ask.text])[0])
            return Choice(ask, act=acknowledgement(ask, *nearest, alone=heard.evidence.alone))
        return Choice(ask, act="ask-back" if lines.sum() >= ASK_BACK_CHANCE else "not-sure")

    def _is_plain_complaint(self, frame: Frame) -> bool:
        kinds = {self.bank.kind(name) for name in frame.subjects}
        return bool(kinds) and kinds <= {"symptom", "condition"} and not frame.aspects and not frame.people

    def _without_near_misses(self, heard: Heard, state: State) -> Heard:
        """Their chance goes to what is left. If hardly anything is, the patient is not sure."""
        out = self.witness.subjects.ruled_out(heard.evidence.ask, state)
        out[list(heard.missed)] = True
        chances = heard.chances * np.append(~out, [True] * len(ACTS))
        chances[ACTS.index("not-sure") - len(ACTS)] += max(LEAST_LEFT - chances.sum(), 0)
        return replace(heard, chances=chances / chances.sum())

    def _further_lines(self, heard: Heard, state: State) -> list[int]:
        """The unsaid lines that an ask wants besides its best."""
        lines = heard.lines
        order = np.argsort(-lines, kind="stable")[:SHORTLIST]
        listed = self.witness.subjects.listed_under(heard.evidence.ask)
        wanted = listed & listed[order[0]] & (heard.risks <= LISTED_RISK) & (lines > 0) & ~self._alike[order[0]]
        return [line for line in order[wanted[order]].tolist() if line not in state.said][:MOST_FURTHER_LINES]

    def _deny(self, heard: Heard, state: State) -> Choice:
        """Unless a line affirms it, or the script keeps it back."""
        ask, lines, subjects = heard.evidence.ask, heard.lines, self.witness.subjects
        frame = ask.frame
        if symptoms := subjects.unsaid_symptoms(ask, state):
            best = max(symptoms, key=lines.__getitem__)
            return Choice(ask, (best,)) if heard.risks[best] <= OTHER_SYMPTOM_RISK else Choice(ask, act="ask-back")
        if not frame.aspects and not ask.wants_others and (affirming := subjects.affirming(frame)):
            best = max(affirming, key=lines.__getitem__)
            return Choice(ask, (best,)) if lines[best] >= AFFIRMING_CHANCE else Choice(ask, act="not-sure")
        kinds = {self.bank.kind(name) for name in frame.subjects}
        if subjects.is_withheld(frame) or (kinds == {"fact"} and not asks_if_wrong(ask.text)):
            return Choice(ask, act="not-sure")
        # Only a plain subject can be denied by name: "no trouble with pain" is false of a patient whose knee hurts.
        denied = frame.subjects if self._is_plain_complaint(frame) and not subjects.mentioned(frame) else ()
        return Choice(ask, act="normal" if asks_if_well(ask.text) else "deny", denied=denied)


def _next_of(lines: Sequence[int], heard: Heard, state: State) -> Choice | None:
    """The likeliest of these lines that has not been said."""
    unsaid = [line for line in lines if line not in state.said]
    return Choice(heard.evidence.ask, (max(unsaid, key=heard.lines.__getitem__),)) if unsaid else None


def main_ask(heard: Sequence[Heard], own: Floats | None) -> int:
    """The ask that most surely wants a line. `own` holds the patient's own confidences for the whole turn."""
    fits = [each.lines.max() + (2 * each.lines @ own if own is not None else 0) for each in heard]
    # An interview's turn ends on its question.
    return max(range(len(heard)), key=lambda at: fits[at] + (0.3 if at == len(heard) - 1 else 0))
