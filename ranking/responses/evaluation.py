"""Held-out accuracy of the response ranker, with the true class and end to end."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from ranking.copies import copy_groups
from ranking.corpus import CLARIFY_CLASS, FALLBACK_CLASS, Corpus, Dialogue, Intention, Response
from ranking.encoder import Encoder
from ranking.evaluation import FOLDS
from ranking.questions import HeldOut, QuestionRanker, train_questions
from ranking.responses.choice import Chooser
from ranking.responses.repertoire import Repertoire
from ranking.responses.situation import Observer, Situation, labelled_exchange
from ranking.responses.training import LabelledTurn, examples_in, labelled_turns, train_chooser, train_observer
from ranking.responses.weights import Example

REPORT_FOLDS = 3


@dataclass(frozen=True, slots=True)
class Outcome:
    """What was chosen for a turn whose response the ranker had not seen."""

    dialogue: int
    turn: int
    """Indexes into the corpus, or into the test dialogues."""
    text: str
    response_class: str
    response: str
    chosen: str
    """End to end. Empty if the guessed question had no usable response."""
    right: bool
    right_with_true_class: bool
    right_question: bool
    """Whether the guessed question leads to the true class."""


@dataclass(frozen=True, slots=True)
class ClassScore:
    response_class: str
    turns: int
    accuracy: float
    accuracy_true_class: float
    wrong_question: int
    wrong_response: int
    """Right question, wrong response."""


@dataclass(frozen=True, slots=True)
class ResponseReport:
    turns: int
    response_accuracy: float
    response_accuracy_true_class: float
    wrong_question: int
    wrong_response: int
    classes: tuple[ClassScore, ...]
    failures: tuple[Outcome, ...]


@dataclass(frozen=True, slots=True)
class Split:
    training: Corpus
    test: dict[int, Dialogue]


def evaluate_responses(
    corpus: Corpus,
    *,
    encoder: Encoder | None,
    previous: QuestionRanker | None = None,
    test: Sequence[Dialogue] | None = None,
    folds: int = FOLDS,
) -> ResponseReport | None:
    """Cross-validate by dialogue, or train on everything and score `test`. None if no turn names its response.

    Both rankers read the earlier rows in full, with their true questions and responses.
    """
    repertoire = Repertoire(corpus)
    outcomes: list[Outcome] = []
    for split in splits(corpus, test, folds):
        observer, chooser = _train(repertoire, split.training.dialogues)
        turns = list(labelled_turns(observer, split.test.items()))
        questions = train_questions(split.training, encoder=encoder, previous=previous).ranker
        guesses = guess_questions(questions.with_vectors_of(previous or questions), turns)
        outcomes += [_outcome(observer, chooser, one, guess) for one, guess in zip(turns, guesses, strict=True)]
    return _report(outcomes)


def held_out_responses(corpus: Corpus, held_out: Iterable[HeldOut]) -> ResponseReport | None:
    """For a training report: a few folds, with the guesses that training the question ranker left behind."""
    if not (parts := list(splits(corpus, None, REPORT_FOLDS))):
        return None
    guesses = {(each.dialogue, each.turn): each.guesses[0].question for each in held_out if each.guesses}
    # One observer serves every fold: it derives only the columns that a turn lacks, and so never learned.
    observer = train_observer(Repertoire(corpus), corpus.dialogues)
    turns = list(labelled_turns(observer, enumerate(corpus.dialogues)))
    examples = [Example(situation_for(observer, one)[1], one.turn.response) for one in turns]
    outcomes = []
    for split in parts:
        seen = [example for one, example in zip(turns, examples, strict=True) if one.dialogue not in split.test]
        chooser = train_chooser(observer.repertoire, seen, needs_facts=False)
        for one in [one for one in turns if one.dialogue in split.test]:
            outcomes.append(_outcome(observer, chooser, one, guesses.get((one.dialogue, one.number), one.question)))
    return _report(outcomes)


def splits(corpus: Corpus, test: Sequence[Dialogue] | None, folds: int) -> Iterator[Split]:
    names = {response.name for response in corpus.responses}
    dialogues = corpus.dialogues if test is None else test
    scored = [at for at, dialogue in enumerate(dialogues) if any(turn.response in names for turn in dialogue.turns)]
    if test is not None and scored:
        yield Split(corpus, {at: test[at] for at in scored})
        return
    copies = copy_groups([dialogues[at] for at in scored])
    for fold in range(min(folds, len(set(copies)))):
        held = {at: dialogues[at] for at, group in zip(scored, copies, strict=True) if group % folds == fold}
        rest = tuple(dialogue for at, dialogue in enumerate(dialogues) if at not in held)
        yield Split(replace(corpus, dialogues=rest), held)


def guess_questions(ranker: QuestionRanker, turns: Sequence[LabelledTurn]) -> list[str]:
    exchanges = ranker.interpret([one.turn.text for one in turns], [one.history for one in turns])
    return [exchange.guesses[0].question for exchange in exchanges]


def situation_for(observer: Observer, one: LabelledTurn, guess: str | None = None) -> tuple[str, Situation]:
    """The class to choose from, and the situation: by the turn's labels, or by a guess at its question."""
    repertoire = observer.repertoire
    response_class, question = repertoire.responses[one.turn.response].response_class, one.question
    # Whether to clarify or fall back is no choice of question. Nor is it wrong to find the other of two questions.
    if guess is not None and response_class not in (CLARIFY_CLASS, FALLBACK_CLASS) and guess not in one.turn.questions:
        response_class, question = repertoire.class_of(guess), guess
    return response_class, observer.situation(labelled_exchange(one.turn), question, one.history)


def is_right(repertoire: Repertoire, chosen: Response | None, true: str) -> bool:
    """The same intention is enough, unless it is blank and so says nothing."""
    if chosen is None:
        return False
    return chosen.name == true or repertoire.intentions[chosen.name] == repertoire.intentions[true] != Intention()


def _train(repertoire: Repertoire, dialogues: Sequence[Dialogue]) -> tuple[Observer, Chooser]:
    observer = train_observer(repertoire, dialogues)
    return observer, train_chooser(repertoire, examples_in(observer, dialogues), needs_facts=False)


def _outcome(observer: Observer, chooser: Chooser, one: LabelledTurn, guess: str) -> Outcome:
    repertoire, true = observer.repertoire, one.turn.response
    given = chooser.choose(*situation_for(observer, one))
    guessed = given if guess == one.question else chooser.choose(*situation_for(observer, one, guess))
    return Outcome(
        one.dialogue,
        one.number,
        one.turn.text,
        given.response_class,
        true,
        guessed.response.name if guessed.response else "",
        is_right(repertoire, guessed.response, true),
        is_right(repertoire, given.response, true),
        guessed.response_class == given.response_class,
    )


def _score(name: str, outcomes: Sequence[Outcome]) -> ClassScore:
    faults = Counter(outcome.right_question for outcome in outcomes if not outcome.right)
    true_class = sum(outcome.right_with_true_class for outcome in outcomes)
    turns = len(outcomes)
    return ClassScore(name, turns, 1 - faults.total() / turns, true_class / turns, faults[False], faults[True])


def _report(outcomes: Sequence[Outcome]) -> ResponseReport | None:
    if not outcomes:
        return None
    by_class: dict[str, list[Outcome]] = {}
    for outcome in outcomes:
        by_class.setdefault(outcome.response_class, []).append(outcome)
    whole = _score("", outcomes)
    return ResponseReport(
        whole.turns,
        whole.accuracy,
        whole.accuracy_true_class,
        whole.wrong_question,
        whole.wrong_response,
        tuple(_score(name, by_class[name]) for name in sorted(by_class)),
        tuple(sorted((one for one in outcomes if not one.right), key=lambda one: (one.dialogue, one.turn))),
    )
