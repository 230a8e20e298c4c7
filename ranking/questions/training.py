"""From a corpus to a question ranker and its held-out predictions."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ranking.corpus import Corpus
from ranking.encoder import Encoder
from ranking.questions.held_out import HeldOut
from ranking.questions.ranker import QuestionRanker, best_guesses, text_vectors
from ranking.questions.thresholds import choose_thresholds

Progress = Callable[[str, float], None]


@dataclass(frozen=True, slots=True)
class QuestionTraining:
    ranker: QuestionRanker
    held_out: tuple[HeldOut, ...]


def train_questions(
    corpus: Corpus, *, encoder: Encoder | None, previous: QuestionRanker | None = None, progress: Progress | None = None
) -> QuestionTraining:
    if not corpus.questions:
        raise ValueError("A character needs at least one question before it can be trained.")
    report = progress or (lambda stage, fraction: None)
    names = tuple(question.text for question in corpus.questions)
    rows: list[tuple[str, tuple[str, ...], int | None, int | None]] = [(name, (name,), None, None) for name in names]
    rows += [(text, (each.text,), None, None) for each in corpus.questions for text in each.variants]
    for d, dialogue in enumerate(corpus.dialogues):
        rows += [(x.text, x.questions, d, t) for t, x in enumerate(dialogue.turns) if x.questions or x.out_of_scope]
    report("Reading the wordings", 0.0)
    encoder_name = encoder.name if encoder else None
    vectors = text_vectors([row[0] for row in rows], encoder_name)
    report("Learning the questions", 0.5)
    targets = np.zeros((len(rows), len(names)), dtype=np.float32)
    column = {name: i for i, name in enumerate(names)}
    blocks = defaultdict(list)
    for i, (_, questions, block, _) in enumerate(rows):
        targets[i, [column[name] for name in questions]] = 1
        blocks[-1 - i if block is None else block].append(i)
    kernel = np.exp(2 * (vectors @ vectors.T - 1))
    inverse = np.linalg.inv(kernel + 0.05 * np.eye(len(rows), dtype=np.float32))
    coefficients = inverse @ targets
    report("Checking its answers", 0.8)
    scores = targets.copy()
    for own in blocks.values():
        scores[own] -= np.linalg.solve(inverse[np.ix_(own, own)], coefficients[own])
    scored = [(rows[i], best_guesses(scores[i], names)) for i in range(len(names), len(rows))]
    confidences = [guesses[0].confidence for _, guesses in scored]
    thresholds = choose_thresholds(confidences, [g[0].question in row[1] for row, g in scored], corpus.error_rate)
    held_out = tuple(HeldOut(*row, guesses, thresholds.decide(guesses[0].confidence)) for row, guesses in scored)
    wordings = tuple(row[0] for row in rows)
    ranker = QuestionRanker(names, encoder_name, thresholds, wordings, targets.argmax(axis=1), vectors, coefficients)
    return QuestionTraining(ranker, held_out)
