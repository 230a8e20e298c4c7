"""The part of a question ranker that a character with a bank has: the shared weights, joined to its own."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from ranking.bank import Bank, bank_of
from ranking.corpus import Corpus
from ranking.exchange import Exchange
from ranking.interview.asks import Ask, split_asks
from ranking.interview.blend import OWN, REASONS, Opinion, blend
from ranking.interview.case import Case
from ranking.interview.evidence import Witness
from ranking.interview.listener import Heard, Listener, main_ask
from ranking.interview.network import ACTS, inputs, shipped_network
from ranking.interview.reasons import reason_for
from ranking.loglinear import Floats, Integers
from ranking.questions.experts import COLUMN, PRIOR
from ranking.questions.held_out import Reasons, strongest_first
from ranking.questions.lexicon import Lexicon
from ranking.questions.store import VectorStore
from ranking.text import exact_key

WORTH_CHECKING = 0.1
_PROMISES = [COLUMN["expected"], COLUMN["unexpected"]]

OpinionsOf = Callable[[Sequence[str]], Sequence[Opinion]]


@dataclass(frozen=True, eq=False)
class Banked:
    content: Corpus
    """The corpus without its dialogues."""
    store: VectorStore
    alike: csr_array
    weights: Floats | None
    """Those of the blend. None for a patient that has been taught nothing beyond its lines."""
    refused: tuple[str, ...]
    """The `exact_key` of each turn that was annotated as asking no question."""

    @cached_property
    def bank(self) -> Bank:
        return bank_of(self.content)

    @cached_property
    def witness(self) -> Witness:
        return Witness(Case.of(self.content, self.bank), self.bank, self.store.look_up)

    @cached_property
    def listener(self) -> Listener:
        keys = [question.key for question in self.content.questions]
        network = shipped_network(encoder=self.store.encoder is not None)
        return Listener(keys, self.witness, network, self.alike.toarray() > 0)

    def asks_of(self, text: str, lexicon: Lexicon) -> list[Ask]:
        return split_asks(lexicon.rules.named.replace(lexicon.spell(text)), self.bank)

    def interpret(
        self,
        text: str,
        history: Sequence[Exchange],
        lexicon: Lexicon,
        wordings: Mapping[str, tuple[int, ...]],
        opinions_of: OpinionsOf,
        is_near_miss: Callable[[str, int], bool],
        threshold: float,
    ) -> Exchange:
        """`wordings` gives the questions under which the author wrote each text."""
        state = self.listener.state_after(history)
        heard = self.listener.hear(self.asks_of(text, lexicon), state)
        main = main_ask(heard, None)
        if self.weights is not None:
            whole, *parts = opinions_of([text, *(each.evidence.ask.text for each in heard if len(heard) > 1)])
            main = main_ask(heard, whole.confidences)
            opinions = [whole if at == main else parts[at] for at in range(len(heard))]
            heard = [blended(*each, self.weights) for each in zip(heard, opinions, strict=True)]
        heard = [_without_near_misses(each, is_near_miss) for each in heard]
        key = exact_key(lexicon.rewrite(lexicon.spell(text)))
        if key in wordings:
            heard, main = [_pinned(heard[main], wordings[key])], 0
        elif key in self.refused:
            heard = [_pinned(each, range(-len(ACTS), 0)) for each in heard]
        return self.listener.decide(text, heard, main, state, threshold)

    def reasons(self, heard: Heard, opinion: Opinion | None, winner: int, rival: int | None) -> Reasons:
        """What favours one line over another in what the shared weights heard, and in the patient's own opinion."""
        totals: dict[str, float] = {}
        if opinion is not None and self.weights is not None and rival is not None:
            features = opinion.features(heard.chances)
            totals = dict(zip(REASONS[OWN:], (self.weights * (features[winner] - features[rival]))[OWN:], strict=True))
        evidence, places = heard.evidence, heard.evidence.lines.tolist()
        if winner in places:
            rows = inputs(evidence.of_lines, evidence.of_ask)[0]
            first, second = rows[places.index(winner)], rows[places.index(rival) if rival in places else -1]
            gains = self.listener.network.lines.slopes((first + second) / 2) * (first - second)
            for name, gain in zip(evidence.line_features, gains.tolist(), strict=False):
                totals[reason_for(name)] = totals.get(reason_for(name), 0.0) + gain
        return strongest_first(totals)


def blended(heard: Heard, opinion: Opinion, weights: Floats) -> Heard:
    return replace(heard, chances=blend(heard.chances, opinion, weights))


def opinion_of(size: int, questions: Integers, values: Floats, confidences: Floats) -> Opinion:
    """From a text's shortlist, with its features and the confidence in each question on it."""
    rows = np.zeros((4, size))
    rows[:, questions] = (
        confidences,
        values[:, COLUMN["neighbours"]],
        values[:, COLUMN["match_share"]],
        values[:, _PROMISES] @ PRIOR[_PROMISES],
    )
    return Opinion(*rows)


def _without_near_misses(heard: Heard, is_near_miss: Callable[[str, int], bool]) -> Heard:
    likely = np.flatnonzero(heard.lines >= WORTH_CHECKING).tolist()
    return replace(heard, missed=tuple(line for line in likely if is_near_miss(heard.evidence.ask.text, line)))


def _pinned(heard: Heard, places: Sequence[int]) -> Heard:
    """With all the chance on these lines or acts."""
    chances = np.zeros_like(heard.chances)
    chances[list(places)] = heard.chances[list(places)] + 1e-9
    return replace(heard, chances=chances / chances.sum(), pinned=True)
