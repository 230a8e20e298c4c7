"""A trained question ranker."""

import re
import zlib
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np

from ranking.encoder import Vectors, load_encoder
from ranking.exchange import Exchange, Guess
from ranking.loglinear import Floats, Integers
from ranking.questions.held_out import Reasons
from ranking.questions.thresholds import Thresholds


def text_vectors(texts: Sequence[str], encoder_name: str | None) -> Vectors:
    pieces = np.zeros((len(texts), 512), dtype=np.float32)
    for row, text in zip(pieces, texts, strict=True):
        padded = " ".join(["", *re.findall(r"\w+", text.casefold()), "", ""])
        np.add.at(row, [zlib.crc32(padded[i : i + 3].encode()) % 512 for i in range(len(padded))], 1)
    pieces /= np.linalg.norm(pieces, axis=1, keepdims=True)
    if encoder_name is None:
        return pieces
    return np.hstack([0.8 * load_encoder(encoder_name).encode(texts), 0.6 * pieces])


def best_guesses(scores: Floats, questions: Sequence[str]) -> tuple[Guess, ...]:
    odds = np.exp(9 * scores.astype(np.float64))
    odds /= odds.sum() + 8
    return tuple(Guess(questions[i], float(odds[i])) for i in np.argsort(-odds, kind="stable")[:5])


@dataclass(frozen=True, slots=True, eq=False)
class QuestionRanker:
    questions: tuple[str, ...]
    encoder_name: str | None
    thresholds: Thresholds
    wordings: tuple[str, ...]
    labels: Integers
    known: Vectors
    coefficients: Floats

    def interpret(self, texts: Sequence[str], histories: Sequence[Sequence[Exchange]] | None = None) -> list[Exchange]:
        exchanges = []
        for text, scores in zip(texts, self._kernel(texts) @ self.coefficients, strict=True):
            guesses = best_guesses(scores, self.questions)
            decision = self.thresholds.decide(guesses[0].confidence)
            named = guesses[: {"answer": 1, "clarify": 2, "fallback": 0}[decision]]
            exchanges.append(Exchange(text, guesses, decision, tuple(guess.question for guess in named)))
        return exchanges

    def interpret_dialogues(self, dialogues: Sequence[Sequence[str]]) -> list[list[Exchange]]:
        return [self.interpret(texts) for texts in dialogues]

    def vectors(self, texts: Sequence[str]) -> Vectors:
        return text_vectors(texts, self.encoder_name)

    def explain(self, text: str, history: Sequence[Exchange] = ()) -> tuple[str, Reasons]:
        kernel = self._kernel([text])[0]
        scores = kernel @ self.coefficients
        closest = np.where(self.labels == scores.argmax(), kernel, -1).argmax()
        return self.wordings[closest], (("similar wordings", float(scores.max())),)

    def _kernel(self, texts: Sequence[str]) -> Floats:
        return np.exp(2 * (self.vectors(texts) @ self.known.T - 1))

    def to_arrays(self) -> tuple[dict[str, Any], dict[str, np.ndarray]]:
        meta = {
            "questions": list(self.questions),
            "encoder": self.encoder_name,
            "thresholds": asdict(self.thresholds),
            "wordings": list(self.wordings),
        }
        return meta, {"labels": self.labels, "known": self.known, "coefficients": self.coefficients}

    @classmethod
    def from_arrays(cls, meta: Mapping[str, Any], arrays: Mapping[str, np.ndarray]) -> "QuestionRanker":
        thresholds = Thresholds(**meta["thresholds"])
        parts = [arrays[name] for name in ("labels", "known", "coefficients")]
        return cls(tuple(meta["questions"]), meta["encoder"], thresholds, tuple(meta["wordings"]), *parts)
