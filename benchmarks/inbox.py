"""Replays the patient's labels as the annotator, in the inbox's order and at random.

Each quarter of the dialogues is held out in turn. Both orders start from the questions alone.
"""

import random
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from benchmarks.data import patient
from ranking import Corpus, Dialogue, Turn, load_encoder
from ranking.evaluation import mcnemar, predict_dialogues
from ranking.evaluation.error_kinds import is_failure
from ranking.evaluation.folds import split_fold
from ranking.inbox import Place, order_inbox, read_logs
from ranking.questions import QuestionRanker, train_questions

FOLDS = 4
RETRAIN_EVERY = 100
INBOX_DECISIONS = 1_000
RANDOM_DECISIONS = (500, 1_000, 2_000)


def train_on(pool: Corpus, labels: Mapping[Place, Turn], previous: QuestionRanker | None = None) -> QuestionRanker:
    dialogues = tuple(
        Dialogue(
            dialogue.name,
            tuple(replace(labels.get((d, p), Turn("")), text=turn.text) for p, turn in enumerate(dialogue.turns)),
        )
        for d, dialogue in enumerate(pool.dialogues)
    )
    return train_questions(replace(pool, dialogues=dialogues), encoder=load_encoder(), previous=previous).ranker


def all_turns(pool: Corpus) -> dict[Place, Turn]:
    return {(d, p): turn for d, dialogue in enumerate(pool.dialogues) for p, turn in enumerate(dialogue.turns)}


def at_random(pool: Corpus, seed: int) -> Iterator[tuple[int, QuestionRanker]]:
    turns = list(all_turns(pool).items())
    random.Random(seed).shuffle(turns)
    for decisions in RANDOM_DECISIONS:
        yield decisions, train_on(pool, dict(turns[:decisions]))


def by_inbox(pool: Corpus) -> Iterator[tuple[int, QuestionRanker]]:
    """One decision gives a whole group the label of the turn that is shown, even where the others' labels differ."""
    truth, texts = all_turns(pool), [[turn.text for turn in dialogue.turns] for dialogue in pool.dialogues]
    labels: dict[Place, Turn] = {}
    ranker = train_on(pool, labels)
    for decisions in range(RETRAIN_EVERY, INBOX_DECISIONS + 1, RETRAIN_EVERY):
        waiting = [place for place in truth if place not in labels]
        for group in order_inbox(ranker, read_logs(ranker, texts), waiting)[:RETRAIN_EVERY]:
            labels |= dict.fromkeys(group.turns, truth[group.turns[0]])
        yield decisions, (ranker := train_on(pool, labels, ranker))


def outcomes(ranker: QuestionRanker, test: Sequence[Dialogue]) -> list[bool]:
    return [not is_failure(each) for each in predict_dialogues(ranker, test)]


def main() -> None:
    right: dict[tuple[str, int], list[bool]] = {}
    for fold in range(FOLDS):
        pool, test, _ = split_fold(patient(), fold, FOLDS)
        for order, rankers in (("random", at_random(pool, fold)), ("inbox", by_inbox(pool))):
            for decisions, ranker in rankers:
                right.setdefault((order, decisions), []).extend(outcomes(ranker, test))
    target = right["random", RANDOM_DECISIONS[-1]]
    print(f"order   decisions  accuracy  p against {RANDOM_DECISIONS[-1]:,} at random ({len(target):,} held-out turns)")
    for (order, decisions), marks in right.items():
        print(f"{order:8}{decisions:9,}{sum(marks) / len(marks):10.1%}  {mcnemar(target, marks).p_value:.3f}")


if __name__ == "__main__":
    main()
