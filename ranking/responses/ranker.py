"""The trained response ranker, as chat uses it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ranking.corpus import CLARIFY_CLASS, DENY_PART_CLASS, FALLBACK_CLASS, Corpus
from ranking.corpus_schema import corpus_from_json, corpus_to_json
from ranking.exchange import Exchange
from ranking.interview.assent import fit_assent
from ranking.packing import Outdated
from ranking.responses.choice import Choice, Chooser
from ranking.responses.explanation import Candidate, explain_choice
from ranking.responses.features import FITS
from ranking.responses.picks import Picks
from ranking.responses.repertoire import CONDITION_HEAD_START, Repertoire
from ranking.responses.situation import Observer, Situation, asked_in, observed
from ranking.responses.slots import OPTIONS_SLOT, SUBJECT_SLOT, fill_slots
from ranking.responses.tagger import Tagger
from ranking.responses.weights import Table, Weights

DEFAULT_CLARIFY = "Do you mean {options}?"
DEFAULT_FALLBACK = "Sorry, I don't understand. Could you ask that another way?"
NOT_SURE_CLASS = "(not-sure)"
REVISION = 1
"""Raise it when evidence is named or computed in another way, so that saved models are trained again."""


@dataclass(frozen=True, slots=True)
class ResponseRanker:
    observer: Observer
    chooser: Chooser

    def respond(self, exchange: Exchange, history: Sequence[Exchange] = ()) -> Exchange:
        """Fill in the reply, which is never empty, with its responses and tags, and the turn's focus and known."""
        exchange, choices = self._choose(exchange, history)
        if "repeat" in exchange.acts and history:
            return replace(exchange, reply=history[-1].reply or DEFAULT_FALLBACK, tags=history[-1].tags)
        texts = [self._text(exchange, choice) for choice in choices]
        said = {choice.response.name: choice.response for choice in choices if choice.response}
        return replace(
            exchange,
            reply=" ".join(dict.fromkeys(filter(None, texts))),
            responses=tuple(said),
            tags=tuple(dict.fromkeys(tag for response in said.values() for tag in response.tags)),
        )

    def explain(self, exchange: Exchange, history: Sequence[Exchange] = ()) -> list[Candidate]:
        """Every response that `respond` weighed, class by class, with each class's winner first."""
        exchange, choices = self._choose(exchange, history)
        candidates = []
        for choice in choices:
            facts = self._facts(exchange, choice)
            if not choice.response and (default := self._default_text(choice.situation.question)):
                reason = "This is the built-in text, because the character has none of its own that can be said."
                candidates.append(Candidate(choice.response_class, "", fill_slots(default, facts), 1.0, "won", reason))
            candidates += explain_choice(self.chooser, choice, facts)
        return list(dict.fromkeys(candidates))

    def _choose(self, exchange: Exchange, history: Sequence[Exchange]) -> tuple[Exchange, list[Choice]]:
        questions = asked_in(exchange)
        situations = [self.observer.situation(exchange, question, history) for question in questions]
        exchange = observed(exchange, situations)
        if questions != exchange.questions or exchange.decision != "answer":
            return replace(exchange, unanswered=()), [self.chooser.choose(questions[0], situations[0])]
        # Both questions see the whole turn's focus, as they will when `explain` is given this exchange.
        if len(questions) > 1:
            situations = [self.observer.situation(exchange, question, history) for question in questions]
        choices = [self._answer(situation) for situation in situations]
        unanswered = tuple(choice.situation.question for choice in choices if not choice.response)
        unwritten = NOT_SURE_CLASS if self.chooser.repertoire.bank else FALLBACK_CLASS
        for name in [unwritten] * bool(unanswered) + [DENY_PART_CLASS] * bool(exchange.denied):
            choices.append(self.chooser.choose(name, replace(situations[0], question=name, question_text=name)))
        return replace(exchange, unanswered=unanswered), choices

    def _answer(self, situation: Situation) -> Choice:
        return self.chooser.choose(self.chooser.repertoire.class_of(situation.question), situation)

    def _text(self, exchange: Exchange, choice: Choice) -> str:
        repertoire, question = self.chooser.repertoire, choice.situation.question
        written = choice.response.text if choice.response else self._default_text(question)
        text = fill_slots(written, self._facts(exchange, choice)).strip()
        asked = dict(zip(exchange.questions, exchange.asks, strict=False)).get(question)
        if not (repertoire.bank and asked and text):
            return text
        alone = len(exchange.questions) + len(exchange.denied) == 1
        return fit_assent(text, asked, repertoire.text_of(question), repertoire.bank, alone=alone)

    def _default_text(self, name: str) -> str:
        built_in = {CLARIFY_CLASS: DEFAULT_CLARIFY, FALLBACK_CLASS: DEFAULT_FALLBACK}
        return built_in.get(name) or self.chooser.repertoire.bank_replies.get(name, "")

    def _facts(self, exchange: Exchange, choice: Choice) -> dict[str, str]:
        facts = self.chooser.repertoire.facts
        if choice.response_class == DENY_PART_CLASS:
            return {**facts, SUBJECT_SLOT: " or ".join(exchange.denied)}
        if choice.situation.question != CLARIFY_CLASS and choice.response_class != CLARIFY_CLASS:
            return facts
        *others, last = [f"“{self.chooser.repertoire.text_of(question)}”" for question in exchange.questions]
        return {**facts, OPTIONS_SLOT: f"{', '.join(others)} or {last}" if others else last}

    def to_arrays(self) -> tuple[dict[str, Any], dict[str, np.ndarray]]:
        taggers = {"focus": self.observer.focus_tagger, "known": self.observer.known_tagger}
        weights, picks = self.chooser.weights, self.chooser.picks
        meta = {
            "method": self.method(),
            "content": corpus_to_json(self.chooser.repertoire.content),
            "taggers": {name: [list(tagger.labels), list(tagger.features)] for name, tagger in taggers.items()},
            "fits": weights.fits,
            "tables": [[response_class, list(table.rows)] for response_class, table in weights.tables.items()],
            "replays": picks.replays,
            "wordings": picks.wordings,
        }
        flat = [np.zeros(0, np.float32), *(table.weights.ravel() for table in weights.tables.values())]
        return meta, {"tables": np.concatenate(flat), **{name: tagger.weights for name, tagger in taggers.items()}}

    @classmethod
    def from_arrays(cls, meta: Mapping[str, Any], arrays: Mapping[str, np.ndarray]) -> "ResponseRanker":
        if meta["method"] != cls.method():
            raise Outdated("The response ranker was saved with other features or settings. Train it again.")
        return cls.from_learned(corpus_from_json(meta["content"]), meta, arrays)

    @staticmethod
    def method() -> dict[str, Any]:
        """Today's features and settings."""
        return {"revision": REVISION, "fits": sorted(FITS), "head_starts": dict(CONDITION_HEAD_START)}

    @classmethod
    def from_learned(
        cls, corpus: Corpus, meta: Mapping[str, Any], arrays: Mapping[str, np.ndarray]
    ) -> "ResponseRanker":
        """From the weights and picks that were learned for this corpus's responses."""
        repertoire = Repertoire(corpus)
        taggers = {
            name: Tagger(tuple(labels), _places(features), arrays[name])
            for name, (labels, features) in meta["taggers"].items()
        }
        tables, start, flat = {}, 0, arrays["tables"]
        for response_class, rows in meta["tables"]:
            end = start + len(rows) * len(repertoire.options[response_class])
            tables[response_class] = Table(_places(rows), flat[start:end].reshape(len(rows), -1))
            start = end
        chooser = Chooser(repertoire, Weights(meta["fits"], tables), Picks(meta["replays"], meta["wordings"]))
        return cls(Observer(repertoire, taggers["focus"], taggers["known"]), chooser)


def _places(names: Sequence[str]) -> dict[str, int]:
    return {name: at for at, name in enumerate(names)}
