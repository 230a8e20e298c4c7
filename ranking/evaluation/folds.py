"""Cross-validation in which each fold is a whole training that never sees the texts it is scored on."""

from collections.abc import Sequence
from dataclasses import replace

from ranking.copies import copy_groups
from ranking.corpus import Corpus, Dialogue, Turn
from ranking.encoder import Encoder
from ranking.evaluation.scoring import Metrics, metrics
from ranking.questions import HeldOut, Progress, QuestionRanker, suited_to, train_questions
from ranking.questions.held_out import decision_about_lines

FOLDS = 10


def evaluate_questions(
    corpus: Corpus,
    *,
    encoder: Encoder | None,
    previous: QuestionRanker | None = None,
    test: Sequence[Dialogue] | None = None,
    folds: int = FOLDS,
) -> Metrics:
    """Cross-validate by dialogue, or by variant if no turn is annotated. With `test`, train once and score that."""
    if test is not None:
        return metrics(predict_dialogues(train_questions(corpus, encoder=encoder, previous=previous).ranker, test))
    if previous is None or previous.workings.first is None:
        # Each fold then costs only its difference from the whole.
        previous = train_questions(corpus, encoder=encoder, previous=previous).ranker
    parts = (predict_fold(corpus, fold, folds, encoder=encoder, previous=previous) for fold in range(folds))
    return metrics([each for part in parts for each in part])


def predict_fold(
    corpus: Corpus,
    fold: int,
    folds: int = FOLDS,
    *,
    encoder: Encoder | None,
    previous: QuestionRanker | None = None,
    progress: Progress | None = None,
) -> list[HeldOut]:
    """Train without one fold, and predict it. `fold` counts from 0; an empty fold costs nothing."""
    if not 0 <= fold < folds:
        raise ValueError(f"There is no fold {fold} among {folds}: they count from 0.")
    training, test, places = split_fold(corpus, fold, folds)
    if not test:
        return []
    # A fold must not get a second encoder that the whole corpus is too large for.
    ranker = train_questions(training, encoder=suited_to(corpus, encoder), previous=previous, progress=progress).ranker
    return [
        replace(each, dialogue=places[each.dialogue or 0]) if places else replace(each, dialogue=None, turn=None)
        for each in predict_dialogues(ranker.with_vectors_of(previous or ranker), test)
    ]


def split_fold(corpus: Corpus, fold: int, folds: int = FOLDS) -> tuple[Corpus, list[Dialogue], list[int]]:
    """What to train on, what to score, and where those dialogues stand in the corpus (nowhere, for variants)."""
    annotated = [i for i, dialogue in enumerate(corpus.dialogues) if any(map(_is_annotated, dialogue.turns))]
    if annotated:
        copies = copy_groups([corpus.dialogues[i] for i in annotated])
        places = [i for i, group in zip(annotated, copies, strict=True) if group % folds == fold]
        rest = tuple(dialogue for i, dialogue in enumerate(corpus.dialogues) if i not in places)
        return replace(corpus, dialogues=rest), [corpus.dialogues[i] for i in places], places
    questions, test, seen = [], [], 0
    for question in corpus.questions:
        held = question.variants[(fold - seen) % folds :: folds]
        seen += len(question.variants)
        questions.append(replace(question, variants=tuple(text for text in question.variants if text not in held)))
        test += [Dialogue("", (Turn(text, (question.key,)),)) for text in held]
    return replace(corpus, questions=tuple(questions)), test, []


def predict_dialogues(ranker: QuestionRanker, dialogues: Sequence[Dialogue]) -> list[HeldOut]:
    """Chat through the dialogues with their labels hidden, and pair each annotated turn with what was guessed."""
    texts = [[turn.text for turn in dialogue.turns] for dialogue in dialogues]
    chats = ranker.interpret_dialogues(texts, [[turn.matched for turn in dialogue.turns] for dialogue in dialogues])
    return [
        HeldOut(turn.text, turn.questions, place, position, exchange.guesses, decision_about_lines(exchange))
        for place, (dialogue, chat) in enumerate(zip(dialogues, chats, strict=True))
        for position, (turn, exchange) in enumerate(zip(dialogue.turns, chat, strict=True))
        if _is_annotated(turn)
    ]


def _is_annotated(turn: Turn) -> bool:
    return bool(turn.questions) or turn.out_of_scope
