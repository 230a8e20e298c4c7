"""Fits a patient's blend of the shared weights and its own, and predicts its examples with that blend."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import compress

import numpy as np
from scipy.sparse import csr_array

from ranking.bank import bank_of
from ranking.corpus import Corpus
from ranking.encoder import Encoder
from ranking.exchange import Exchange
from ranking.interview.asks import Ask
from ranking.interview.blend import PRIOR, Opinion, fit_blend, labelled_rows
from ranking.interview.case import Case
from ranking.interview.evidence import texts_of
from ranking.interview.listener import Heard, main_ask
from ranking.interview.meaning import texts_to_encode
from ranking.interview.state import State
from ranking.loglinear import Booleans, Floats
from ranking.questions.banked import Banked, blended, opinion_of
from ranking.questions.examples import Examples
from ranking.questions.held_out import HeldOut, decision_about_lines
from ranking.questions.lexicon import Lexicon
from ranking.questions.store import VectorStore
from ranking.questions.thresholds import ENOUGH_TEXTS, Thresholds, choose_thresholds, first_day_thresholds
from ranking.questions.trials import CROSS_FITS, Trials
from ranking.text import exact_key

SHYEST_SHARE = 0.7


@dataclass(frozen=True, eq=False)
class _Trial:
    outcome: HeldOut
    """What the patient's own ranker made of the text."""
    heard: Sequence[Heard]
    main: int
    state: State
    opinion: Opinion
    right: tuple[int, ...]


def prepare_bank(
    corpus: Corpus,
    examples: Examples,
    lexicon: Lexicon,
    alike: csr_array,
    encoder: Encoder | None,
    previous: Banked | None,
    progress: Callable[[float], None],
) -> tuple[Banked, dict[str, list[Ask]]]:
    """The part with its starting weights, and the asks of each example."""
    taught = corpus.concepts or any(each.pattern or each.follows for each in corpus.questions)
    tried = [
        row.turn for row, labelled in zip(examples.rows, examples.labelled, strict=True) if labelled and row.fold >= 0
    ]
    asked = {exact_key(lexicon.rewrite(lexicon.spell(turn.text))): turn.out_of_scope for turn in tried}
    refused = tuple(key for key, out_of_scope in asked.items() if out_of_scope)
    empty = VectorStore(None, (), np.zeros((0, 0), np.float16))
    banked = Banked(replace(corpus, dialogues=()), empty, alike, PRIOR if taught or tried else None, refused)
    asks = {text: banked.asks_of(text, lexicon) for text in dict.fromkeys(turn.text for turn in tried)}
    bank = bank_of(corpus)
    strings = [
        *texts_to_encode(Case.of(corpus, bank), bank),
        *(text for each in asks.values() for text in texts_of(each)),
    ]
    store = VectorStore.fill(strings, encoder, previous.store if previous else None, progress)
    return replace(banked, store=store), asks


def fit_bank(
    banked: Banked,
    asks: dict[str, list[Ask]],
    examples: Examples,
    trials: Trials,
    own: Sequence[HeldOut],
    progress: Callable[[float], None],
) -> tuple[Banked, tuple[HeldOut, ...], Thresholds]:
    """`own` holds what the patient's own ranker made of each trial, without having seen it."""
    if not own:
        return banked, (), _thresholds(banked.content, np.zeros(0), np.zeros(0, bool))
    tried = _hear_trials(banked, asks, examples, trials, own, progress)
    parts, turns = trials.parts(examples), ~examples.authored[trials.rows]
    rows = [labelled_rows(each.heard[each.main].chances, each.opinion, each.right) for each in tried]
    *unseen, weights = (
        fit_blend(list(compress(rows, trials.trainable & (parts != part))), int(turns.sum()))
        for part in range(CROSS_FITS + 1)
    )
    listener = banked.listener
    heard = [_blend_main(each, unseen[part]) for each, part in zip(tried, parts, strict=True)]
    best = [listener.guesses(asked, each.main)[0] for asked, each in zip(heard, tried, strict=True)]
    confidences = np.array([guess.confidence for guess in best])
    right = np.array([listener.will_do(guess.question, each.right) for guess, each in zip(best, tried, strict=True)])
    *levels, thresholds = (
        _thresholds(banked.content, confidences[turns & (parts != part)], right[turns & (parts != part)])
        for part in range(CROSS_FITS + 1)
    )
    banked = replace(banked, weights=weights)
    outcome = partial(_outcome, banked)
    return banked, tuple(map(outcome, tried, heard, (levels[part] for part in parts))), thresholds


def _thresholds(corpus: Corpus, confidences: Floats, right: Booleans) -> Thresholds:
    """From held-out turns, once there are enough."""
    size = len(corpus.questions)
    if len(right) < ENOUGH_TEXTS:
        return first_day_thresholds(corpus.error_rate, size)
    # The inbox offers the hardest turns first. Annotating those must not make the patient ask back at every turn.
    shyest = first_day_thresholds(corpus.error_rate * SHYEST_SHARE, size)
    return min(choose_thresholds(confidences, right, corpus.error_rate), shyest, key=lambda each: each.answer)


def _hear_trials(
    banked: Banked,
    asks: dict[str, list[Ask]],
    examples: Examples,
    trials: Trials,
    own: Sequence[HeldOut],
    progress: Callable[[float], None],
) -> list[_Trial]:
    """Each turn follows the ranker's own guesses for the annotated turns before it, and not their labels."""
    listener, tried = banked.listener, []
    histories: dict[int | None, list[Exchange]] = {}
    for place, outcome in enumerate(own):
        progress(place / len(own))
        history = histories.setdefault(outcome.dialogue, []) if outcome.dialogue is not None else []
        state = listener.state_after(history)
        heard = listener.hear(asks[outcome.text], state)
        confidence = {guess.question: guess.confidence for guess in outcome.guesses}
        questions = trials.questions[place]
        confidences = np.array([confidence.get(listener.keys[each], 0.0) for each in questions])
        opinion = opinion_of(len(listener.keys), questions, trials.shortlisted.values[place], confidences)
        right = examples.rows[trials.rows[place]].questions
        tried.append(_Trial(outcome, heard, main_ask(heard, opinion.confidences), state, opinion, right))
        history.append(Exchange(outcome.text, outcome.guesses, "answer", (outcome.guesses[0].question,)))
    return tried


def _blend_main(trial: _Trial, weights: Floats) -> list[Heard]:
    return [blended(each, trial.opinion, weights) if at == trial.main else each for at, each in enumerate(trial.heard)]


def _outcome(banked: Banked, trial: _Trial, heard: Sequence[Heard], thresholds: Thresholds) -> HeldOut:
    exchange = banked.listener.decide(trial.outcome.text, heard, trial.main, trial.state, thresholds.answer)
    outcome = replace(trial.outcome, guesses=exchange.guesses, decision=decision_about_lines(exchange))
    if outcome.right:
        return replace(outcome, variant="", reasons=())
    winner = int(heard[trial.main].lines.argmax())
    same = trial.outcome.guesses[0].question == outcome.guesses[0].question
    reasons = banked.reasons(trial.heard[trial.main], trial.opinion, winner, next(iter(trial.right), None))
    variant = trial.outcome.variant if same else banked.content.questions[winner].text
    return replace(outcome, variant=variant, reasons=reasons)
