"""Evidence from the words that an ask shares with each line."""

from collections.abc import Iterable, Sequence

import numpy as np

from ranking.interview.case import Case
from ranking.interview.meaning import Columns
from ranking.loglinear import Floats
from ranking.text import FUNCTION_WORDS, stem, word_set

_EMPTY_WORDS = word_set(
    "notice noticed experienced experiencing recently feel feeling felt like say tell get getting got kind sort bit "
    "little think know thing things problems problem issues changes change trouble"
)


def content_stems(text: str) -> list[str]:
    words = (word for word in text.split() if word not in FUNCTION_WORDS and word not in _EMPTY_WORDS)
    return list(dict.fromkeys(map(stem, words)))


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
