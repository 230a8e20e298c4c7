"""Chooses one response of a class for a situation."""

from dataclasses import dataclass

from ranking.corpus import Response
from ranking.responses.picks import Picks
from ranking.responses.repertoire import Option, Repertoire
from ranking.responses.situation import Situation, holds
from ranking.responses.weights import Weights


@dataclass(frozen=True, slots=True)
class Choice:
    response_class: str
    situation: Situation
    scores: dict[int, float]
    """By place in the class, for the options that have a usable response."""
    response: Response | None
    replayed: bool = False


@dataclass(frozen=True, slots=True)
class Chooser:
    repertoire: Repertoire
    weights: Weights
    picks: Picks
    needs_facts: bool = True
    """An evaluation shows no learner anything, so there a slot may stay unfilled."""

    def usable(self, response: Response, situation: Situation) -> bool:
        if not response.text.strip() or (self.needs_facts and self.repertoire.missing[response.name]):
            return False
        return all(holds(condition, situation, self.repertoire) for condition in response.conditions)

    def options(self, response_class: str) -> tuple[Option, ...]:
        return self.repertoire.options.get(response_class, ()) if response_class else ()

    def choose(self, response_class: str, situation: Situation) -> Choice:
        options = self.options(response_class)
        scores = {
            at: score
            for at, score in enumerate(self.weights.scores(response_class, options, situation))
            if any(self.usable(response, situation) for response in options[at].responses)
        }
        picked = self.repertoire.responses.get(self.picks.replayed(situation))
        # Since the pick, the question may have been given another class.
        if picked and picked.response_class == response_class and self.usable(picked, situation):
            return Choice(response_class, situation, scores, picked, replayed=True)
        if not scores:
            return Choice(response_class, situation, scores, None)
        best = options[max(scores, key=scores.__getitem__)]
        texts = [response for response in best.responses if self.usable(response, situation)]
        return Choice(response_class, situation, scores, self.picks.next_text(texts, situation))
