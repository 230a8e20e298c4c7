"""Evidence from the words that an ask shares with each line."""

from collections.abc import Iterable, Sequence
from itertools import pairwise

import numpy as np

from ranking.interview.case import Case
from ranking.interview.meaning import Columns, LookUp
from ranking.loglinear import Floats
from ranking.matrices import indicator, scaled_rows
from ranking.text import content_words, stem

UNRELATED = 0.35
"""Two words whose vectors have this cosine, or less, have nothing in common."""
MOST_WORDS = 8
"""Only this many of an ask's words are compared by meaning, since each new one must be encoded."""


def content_stems(text: str) -> list[str]:
    return list(dict.fromkeys(map(stem, content_words(text))))


def compared_words(ask: str) -> list[str]:
    return content_words(ask)[-MOST_WORDS:]


def _phrasing(text: str) -> list[str]:
    """Every stem and pair of stems. Small words tell "when did it start" from "how did it start"."""
    stems = [stem(word) for word in text.split()]
    return list(dict.fromkeys([*stems, *map(" ".join, pairwise(["", *stems]))]))


class Phrasing:
    """The tf-idf cosine of an ask to each line's nearest wording."""

    def __init__(self, case: Case) -> None:
        rows = [_phrasing(text) for each in case.entries for text in each.wordings]
        self._starts = np.cumsum([0, *(len(each.wordings) for each in case.entries)])[:-1]
        self._places = {term: at for at, term in enumerate(dict.fromkeys(term for row in rows for term in row))}
        held = indicator([[self._places[term] for term in row] for row in rows], len(self._places))
        self._weights = -np.log(held.mean(axis=0) * 0.98 + 0.01)
        self._rows = scaled_rows(held, self._weights, power=2)

    def of_lines(self, ask: str) -> Columns:
        terms, vector = _phrasing(ask), np.zeros(len(self._places))
        places = [self._places[term] for term in terms if term in self._places]
        vector[places] = self._weights[places]
        length = np.sqrt(vector @ vector + (len(terms) - len(places)) * np.log(0.01) ** 2)
        cosines = self._rows @ vector / max(length, 1)
        return {"words_phrased": np.maximum.reduceat(cosines, self._starts), "words_as_written": cosines[self._starts]}


class LikeWords:
    """How well each word of an ask is met by a word of like meaning in each line, and the other way about."""

    def __init__(self, case: Case, look_up: LookUp) -> None:
        fields = {
            "name": [content_words(f"{each.question} {each.label}") for each in case.entries],
            "answer": [content_words(each.answer) for each in case.entries],
        }
        words = list(dict.fromkeys(word for rows in fields.values() for row in rows for word in row))
        places = {word: at for at, word in enumerate(words)}
        self._look_up, self._vectors = look_up, look_up(words)
        # Short rows are filled with one more place, whose likeness to everything is 0.
        self._rows = {
            name: np.array([[places[word] for word in row] + [-1] * (width - len(row)) for row in rows])
            for name, rows in fields.items()
            for width in [max(1, *map(len, rows))]
        }

    def of_lines(self, ask: str) -> Columns:
        words = compared_words(ask)
        likeness = np.zeros((max(len(words), 1), len(self._vectors) + 1), dtype=np.float32)
        likeness[: len(words), :-1] = np.maximum(self._look_up(words) @ self._vectors.T - UNRELATED, 0) / (
            1 - UNRELATED
        )
        name, answer = (likeness[:, self._rows[field]] for field in ("name", "answer"))
        met = np.maximum(name.max(axis=2), answer.max(axis=2))
        rarity = 1 / (1 + 10 * met.mean(axis=1))
        return {
            "words_like_name": rarity @ name.max(axis=2) / rarity.sum(),
            "words_like_answer": rarity @ answer.max(axis=2) / rarity.sum(),
            "words_like_line": rarity @ met / rarity.sum(),
            "words_least_met": met.min(axis=0),
            "words_best_met": (met * rarity[:, None]).max(axis=0),
            "words_of_name_met": name.max(axis=0).sum(axis=1) / np.maximum((self._rows["name"] >= 0).sum(axis=1), 1),
        }


class Overlap:
    def __init__(self, case: Case) -> None:
        fields = {
            "name": [content_stems(f"{each.question} {each.label}") for each in case.entries],
            "answer": [content_stems(each.answer) for each in case.entries],
            "wordings": [content_stems(" ".join(each.wordings)) for each in case.entries],
            "heading": [content_stems(each.heading) for each in case.entries],
        }
        stems = dict.fromkeys(word for rows in fields.values() for row in rows for word in row)
        self._places = {word: place for place, word in enumerate(stems)}
        self._held = {name: self._table(rows) for name, rows in fields.items()}
        self._held["line"] = np.maximum(self._held["name"], self._held["answer"])
        # By share of the lines and not by count, so that a long script and a short one give the same scale.
        self._rarity = 1 / (1 + 10 * self._held["line"].mean(axis=0))
        self._name_weights = np.maximum(self._held["name"] @ self._rarity, 0.5)

    def of_lines(self, ask: str, turn: str) -> Columns:
        columns = {}
        places, total = self._read(ask)
        for name, held in self._held.items():
            columns[f"words_in_{name}"] = held[:, places] @ self._rarity[places] / total
        columns["words_of_name"] = columns["words_in_name"] * total / self._name_weights
        columns["words_shared"] = np.log1p(columns["words_in_line"] * total)
        places, total = self._read(turn)
        columns["turn_words"] = self._held["line"][:, places] @ self._rarity[places] / total
        return columns

    def of_ask(self, ask: str) -> dict[str, float]:
        stems = content_stems(ask)
        unknown = sum(word not in self._places for word in stems)
        return {
            "no_content": not stems,
            "unknown_words": np.log1p(unknown),
            "unknown_share": unknown / (len(stems) or 1),
        }

    def _read(self, text: str) -> tuple[list[int], float]:
        """The places of a text's known stems, and the weight of all its stems."""
        stems = content_stems(text)
        places = [self._places[word] for word in stems if word in self._places]
        return places, max(float(self._rarity[places].sum()) + len(stems) - len(places), 0.5)

    def _table(self, rows: Sequence[Iterable[str]]) -> Floats:
        table = np.zeros((len(rows), len(self._places)), dtype=np.float32)
        for at, row in enumerate(rows):
            table[at, [self._places[word] for word in row]] = 1
        return table
