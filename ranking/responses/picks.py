"""What annotators' picks say that weights over intentions cannot: which text, and what to say in that very dialogue."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass

from ranking.corpus import Response
from ranking.responses.situation import Situation
from ranking.responses.weights import Example

_WORDINGS_KEPT = 20


def _fingerprint(situation: Situation) -> str:
    """Only texts go in: the earlier turns' questions and replies may differ between a log and a later chat."""
    texts = [" ".join(earlier.text.casefold().split()) for earlier in situation.history]
    whole = "\n".join([*texts, " ".join(situation.words), situation.question_text])
    return hashlib.blake2b(whole.encode(errors="replace"), digest_size=10).hexdigest()


@dataclass(frozen=True, slots=True)
class Picks:
    replays: dict[str, str]
    """The response picked at the end of each dialogue so far. The latest pick stands."""
    wordings: dict[str, list[tuple[int, list[str]]]]
    """For each response, the latest turns that it was picked for: how often they had been asked, and their words."""

    def replayed(self, situation: Situation) -> str:
        return self.replays.get(_fingerprint(situation), "") if self.replays else ""

    def likeness(self, response: Response, situation: Situation) -> float:
        """From 0 to 1, how like this turn the closest one picked for the response is. -1 if there is none."""
        words = set(situation.words)
        return max(
            (
                len(words.intersection(picked)) / max(len(words.union(picked)), 1)
                for times_asked, picked in self.wordings.get(response.name, ())
                if times_asked == situation.times_asked
            ),
            default=-1.0,
        )

    def next_text(self, responses: Sequence[Response], situation: Situation) -> Response:
        """The text picked for these very words, else the least said, the likeliest pick, and the first written."""

        def rank(response: Response) -> tuple[bool, int, float]:
            likeness = self.likeness(response, situation)
            return likeness < 1, situation.said[response.name], -likeness

        return min(responses, key=rank) if len(responses) > 1 else responses[0]


def remember_picks(examples: Sequence[Example]) -> Picks:
    latest = {}
    for example in examples:
        situation = example.situation
        latest[situation.question, situation.times_asked, situation.words] = example
    wordings: dict[str, list[tuple[int, list[str]]]] = {}
    for example in latest.values():
        wordings.setdefault(example.response, []).append((example.situation.times_asked, [*example.situation.words]))
    replays = {_fingerprint(example.situation): example.response for example in examples}
    return Picks(replays, {name: turns[-_WORDINGS_KEPT:] for name, turns in wordings.items()})
