"""Why each response won, lost or was ruled out, in an author's words."""

import math
from collections import Counter
from dataclasses import dataclass
from typing import Literal

from ranking.corpus import Condition, Response
from ranking.responses.choice import Choice, Chooser
from ranking.responses.features import FITS
from ranking.responses.repertoire import Repertoire
from ranking.responses.situation import holds
from ranking.responses.slots import fill_slots

_REASONS_SHOWN = 3
_EVIDENCE = {
    "always": "annotators pick it more often",
    "question": "annotators pick it more often",
    "asked": "it is picked when the question has been asked this often",
    "wording": "it was picked for these very words",
    "word": "it is picked for turns with “{}”",
    "after": "it is picked after “{}”",
    "last reply": "it is picked after a reply like the last one",
    "last act": "it is picked after a reply like the last one",
    "last subject": "it is picked after a reply about {}",
    "focus": "it is picked when the turn is about {}",
    "whole focus": "it is picked for turns with this focus",
    "known": "it is picked once {} is established",
    "known before": "it is picked once {} is established",
    "all known": "it is picked at this stage of a dialogue",
}


@dataclass(frozen=True, slots=True)
class Candidate:
    response_class: str
    response: str
    text: str
    """With the facts filled in."""
    probability: float
    """Of its intention, so texts that take turns show the same one. Zero if it is ruled out."""
    outcome: Literal["won", "lost", "ruled out"]
    reason: str


def explain_choice(chooser: Chooser, choice: Choice, facts: dict[str, str]) -> list[Candidate]:
    """The winner, then the others from the likeliest down."""
    options = chooser.options(choice.response_class)
    peak = max(choice.scores.values(), default=0.0)
    odds = {at: math.exp(score - peak) for at, score in choice.scores.items()}
    places = {response.name: at for at, option in enumerate(options) for response in option.responses}
    responses = [response for option in options for response in option.responses]
    candidates = []
    for response in responses:
        probability = odds.get(places[response.name], 0.0) / (sum(odds.values()) or 1.0)
        outcome: Literal["won", "lost", "ruled out"] = "won" if response is choice.response else "lost"
        if not chooser.usable(response, choice.situation):
            probability, outcome, reason = 0.0, "ruled out", _obstacle(chooser, choice, response)
        elif choice.replayed:
            probability = float(outcome == "won")
            reason = f"An annotator picked {'it' if probability else 'another'} at this point of the same dialogue."
        else:
            reason = _reason(chooser, choice, response, places)
        text = fill_slots(response.text, facts)
        candidates.append(Candidate(choice.response_class, response.name, text, probability, outcome, reason))
    return sorted(candidates, key=lambda one: (one.outcome != "won", one.outcome == "ruled out", -one.probability))


def describe_condition(condition: Condition, repertoire: Repertoire) -> str:
    if condition.kind == "fact":
        return f"when the fact “{condition.subject}” is {f'“{condition.value}”' if condition.value else 'filled in'}"
    if condition.kind == "after_question":
        return f"after “{repertoire.text_of(condition.subject)}”"
    return "the first time that it is asked" if condition.kind == "first_time" else "when it is asked again"


def _obstacle(chooser: Chooser, choice: Choice, response: Response) -> str:
    if missing := chooser.repertoire.missing[response.name]:
        return f"No fact fills {', '.join(f'{{{name}}}' for name in missing)}."
    failed = [test for test in response.conditions if not holds(test, choice.situation, chooser.repertoire)]
    described = " and ".join(describe_condition(condition, chooser.repertoire) for condition in failed)
    return f"It is said only {described}." if failed else "It has no text."


def _reason(chooser: Chooser, choice: Choice, response: Response, places: dict[str, int]) -> str:
    assert choice.response
    best, place = places[choice.response.name], places[response.name]
    if place != best:
        return f"Another suits better: {_advantages(chooser, choice, best, place)}."
    situation = choice.situation
    was_picked = chooser.picks.likeness(choice.response, situation) >= 0
    if response is not choice.response:
        if was_picked:
            return "It has the same intention as the reply, which an annotator picked for a turn like this."
        return "It has the same intention as the reply, and waits its turn."
    reasons = []
    if rivals := [at for at in choice.scores if at != best]:
        advantages = _advantages(chooser, choice, best, max(rivals, key=choice.scores.__getitem__))
        reasons.append(f"{advantages[0].upper()}{advantages[1:]}.")
    if sum(chooser.usable(text, situation) for text in chooser.options(choice.response_class)[best].responses) > 1:
        turn = "It is next among the texts that share its intention."
        reasons.append("An annotator picked this text for a turn like this." if was_picked else turn)
    return " ".join(reasons) or "It is the only response that can be said here."


def _advantages(chooser: Chooser, choice: Choice, winner: int, loser: int) -> str:
    """The features that add most to the winner's lead."""
    options, weights, situation = chooser.options(choice.response_class), chooser.weights, choice.situation
    lead: dict[str, float] = Counter()  # type: ignore[assignment]
    conditions = " and ".join(describe_condition(each, chooser.repertoire) for each in options[winner].conditions)
    lead[f"it is meant to be said {conditions}"] = options[winner].head_start - options[loser].head_start
    fits = Counter(weights.features.fits(options[winner], situation))
    fits.subtract(weights.features.fits(options[loser], situation))
    for name, count in fits.items():
        words = FITS[name.partition(":")[0]].words
        lead[words if count > 0 else words.replace("it", "its rival", 1)] += count * weights.fits.get(name, 0.0)
    if table := weights.tables.get(choice.response_class):
        for name in filter(table.rows.__contains__, weights.features.evidence(situation)):
            kind, _, value = name.partition(":")
            value = chooser.repertoire.text_of(value) if kind == "after" else value
            words = "it is picked at the start of a dialogue" if name == "after:" else _EVIDENCE[kind].format(value)
            row = table.weights[table.rows[name]]
            lead[words] += float(row[winner] - row[loser])
    strongest = sorted((words for words in lead if lead[words] > 0), key=lambda words: -lead[words])
    return "; ".join(strongest[:_REASONS_SHOWN]) or "it was written first, and nothing else sets them apart"
