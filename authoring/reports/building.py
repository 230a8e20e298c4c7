"""Turns a training's held-out predictions into its report."""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass, replace
from typing import Any

from authoring.reports.confidence import confidence_figures
from authoring.reports.models import Failure, Report
from authoring.training.models import Model
from authoring.training.snapshot import Snapshot
from ranking import Corpus, Guess, Question, Training
from ranking.evaluation import metrics
from ranking.evaluation.error_kinds import ErrorSorter, is_failure
from ranking.evaluation.twins import find_twins
from ranking.questions import HeldOut
from ranking.responses.evaluation import held_out_responses

TWINS_KEPT = 200
CONFUSIONS_KEPT = 300


@dataclass(frozen=True, slots=True)
class UnsavedReport:
    accuracy: float | None
    figures: dict[str, Any]
    scored: list[str]
    question_ids: dict[str, str]
    failures: list[Failure]

    def save(self, model: Model) -> None:
        report = Report.objects.create(
            model=model, figures=self.figures, scored=self.scored, question_ids=self.question_ids
        )
        for failure in self.failures:
            failure.report = report
        Failure.objects.bulk_create(self.failures)
        Model.objects.filter(pk=model.pk).update(accuracy=self.accuracy)


def build_report(snapshot: Snapshot, training: Training) -> UnsavedReport:
    """A report is read by people, so it names questions as the model did, and keeps the id behind each name."""
    texts = snapshot.corpus.texts
    snapshot = replace(snapshot, corpus=snapshot.corpus.with_ids({}))
    corpus, held_out = snapshot.corpus, [_in_words(each, texts) for each in training.held_out]
    twins = find_twins(corpus, held_out, training.model.questions.vectors([q.text for q in corpus.questions]))
    sorter = ErrorSorter(corpus, held_out, {frozenset((pair.kept, pair.merged)) for pair in twins})
    failures = [_failure(snapshot, each, *sorter.sort(each)) for each in held_out if is_failure(each)]
    summary = metrics(held_out)
    questions = _question_rows(corpus, held_out)
    figures = {
        "metrics": asdict(summary),
        "turns": sum(each.dialogue is not None for each in held_out),
        "variants": sum(each.dialogue is None for each in held_out),
        "questions": questions,
        "topics": _groups(corpus, questions, lambda question: question.topic),
        "classes": _groups(corpus, questions, lambda question: question.response_class),
        "kinds": Counter(failure.kind for failure in failures).most_common(),
        "twins": [asdict(pair) for pair in twins[:TWINS_KEPT]],
        "confusions": _confusions(failures),
        "confidence": confidence_figures(held_out),
        "error_rate": corpus.error_rate,
        "responses": _responses(snapshot, held_out),
    }
    scored = [_text_id(snapshot, each) for each in held_out]
    ids = {text: uid for uid, text in texts.items()}
    return UnsavedReport(summary.accuracy if held_out else None, figures, scored, ids, failures)


def _in_words(each: HeldOut, texts: dict[str, str]) -> HeldOut:
    guesses = tuple(Guess(texts[guess.question], guess.confidence) for guess in each.guesses)
    questions = tuple(texts[uid] for uid in each.questions)
    return HeldOut(each.text, questions, each.dialogue, each.turn, guesses, each.decision, each.variant, each.reasons)


def _turn_id(snapshot: Snapshot, each: HeldOut) -> int | None:
    return None if each.dialogue is None or each.turn is None else snapshot.turn_ids[each.dialogue][each.turn]


def _text_id(snapshot: Snapshot, each: HeldOut) -> str:
    turn_id = _turn_id(snapshot, each)
    return str(turn_id or "v" + hashlib.blake2s(f"{each.questions} {each.text}".encode(), digest_size=6).hexdigest())


def _failure(snapshot: Snapshot, each: HeldOut, kind: str, word: str) -> Failure:
    return Failure(
        text_id=_text_id(snapshot, each),
        turn_id=_turn_id(snapshot, each),
        text=each.text,
        question=each.questions[0] if each.questions else "",
        guess=each.guesses[0].question,
        confidence=each.guesses[0].confidence,
        decision=each.decision,
        kind=kind,
        word=word,
        variant=each.variant,
        reasons=[name for name, _ in each.reasons[:3]],
    )


def _question_rows(corpus: Corpus, held_out: Sequence[HeldOut]) -> list[dict[str, Any]]:
    """Worst first. A text that asks two questions counts for the one that was guessed."""
    taken_for: dict[str, Counter[str]] = defaultdict(Counter)
    mistaken: dict[str, Counter[str]] = defaultdict(Counter)
    right: Counter[str] = Counter()
    for each in held_out:
        guess = each.guesses[0].question
        if each.right:
            right[guess] += 1
        elif is_failure(each):
            truth = each.questions[0] if each.questions else ""
            taken_for[truth][guess] += 1
            mistaken[guess][truth] += 1
    rows: list[dict[str, Any]] = [
        {
            "question": name,
            "right": right[name],
            "errors": taken_for[name].total(),
            "intruders": mistaken[name].total(),
            "support": right[name] + taken_for[name].total(),
            "guessed": right[name] + mistaken[name].total(),
            "taken_for": taken_for[name].most_common(2),
            "mistaken": mistaken[name].most_common(2),
        }
        for name in (question.text for question in corpus.questions)
    ]
    return sorted(rows, key=lambda row: (-row["errors"], -row["intruders"], row["right"]))


def _groups(corpus: Corpus, rows: list[dict[str, Any]], group_of: Callable[[Question], str]) -> list[dict[str, Any]]:
    names = {question.text: group_of(question) for question in corpus.questions}
    totals: dict[str, Counter[str]] = defaultdict(Counter)
    for row in rows:
        totals[names[row["question"]]].update({name: row[name] for name in ("support", "right", "errors")})
    ordered = sorted(totals.items(), key=lambda pair: -pair[1]["errors"])
    return [{"name": name, **total} for name, total in ordered if name and total["support"]]


def _confusions(failures: Sequence[Failure]) -> list[dict[str, Any]]:
    """Pairs of questions, the most confused first, with the count in each direction."""
    counts = Counter((failure.question, failure.guess) for failure in failures if failure.question)
    pairs: list[dict[str, Any]] = [
        {"question": a, "other": b, "forth": count, "back": counts[b, a]}
        for (a, b), count in counts.items()
        if (count, a) > (counts[b, a], b)
    ]
    return sorted(pairs, key=lambda pair: -pair["forth"] - pair["back"])[:CONFUSIONS_KEPT]


def _responses(snapshot: Snapshot, held_out: Sequence[HeldOut]) -> dict[str, Any] | None:
    if (report := held_out_responses(snapshot.corpus, held_out)) is None:
        return None
    wrong = [
        {"turn_id": snapshot.turn_ids[each.dialogue][each.turn], "response": each.response, "chosen": each.chosen}
        for each in report.failures
        if each.right_question
    ]
    return asdict(replace(report, failures=())) | {"failures": wrong[:50]}
