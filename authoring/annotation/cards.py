"""What the annotation page needs to know about a turn, as JSON values."""

from collections.abc import Sequence
from functools import reduce
from operator import or_
from typing import Any

from django.db.models import Q

from authoring.base.wording import WORDING_LIMIT, one_line
from authoring.content.models import Character
from authoring.content.names import QuestionIndex
from authoring.dialogues.models import Annotation, Dialogue, Turn
from authoring.dialogues.privacy import PLACEHOLDER, without_name
from authoring.dialogues.verdicts import verdicts

TURNS_BEFORE = 3
Card = dict[str, Any]


def inbox_cards(character: Character, groups: Sequence[Sequence[int]], *, names: bool) -> list[Card]:
    """One card for each group: its first turn, with the turns before that."""
    places = Turn.objects.filter(pk__in=[group[0] for group in groups]).values_list("pk", "dialogue", "position")
    spans = {pk: (dialogue, range(position - TURNS_BEFORE, position + 1)) for pk, dialogue, position in places}
    nearby = reduce(or_, (Q(dialogue=d, position__in=list(span)) for d, span in spans.values()), Q(pk=0))
    cards = {(card["dialogue"], card["position"]): card for card in _cards(character, nearby, names)}
    found = []
    for group in groups:
        dialogue, span = spans[group[0]]
        *before, card = (cards[dialogue, position] for position in span if (dialogue, position) in cards)
        found.append(card | {"turns": list(group), "before": before})
    return found


def dialogue_cards(dialogue: Dialogue, *, names: bool) -> list[Card]:
    return _cards(dialogue.character, Q(dialogue=dialogue), names)


def _cards(character: Character, which: Q, names: bool) -> list[Card]:
    turns = list(Turn.objects.filter(which).select_related("dialogue__learner", "prediction", "label"))
    annotations = Annotation.objects.filter(turn__in=[turn.pk for turn in turns])
    settled = verdicts(annotations)
    authors = dict(annotations.standing().values_list("turn", "author__username"))
    questions = QuestionIndex(character)

    def card(turn: Turn) -> Card:
        log = turn.log or {}
        guesses, answered = log.get("guesses", []), log["questions"] if log.get("decision") == "answer" else []
        if hasattr(turn, "prediction"):
            guesses, answered = turn.prediction.guesses, turn.prediction.answered
        offered: dict[int, float] = {}
        for guess in guesses:
            if question := questions.by_uid.get(guess["question"]):
                offered.setdefault(question.pk, guess["confidence"])
        verdict = settled.get(turn.pk)
        labelled = turn.label.questions if hasattr(turn, "label") else None
        is_labelled = labelled is not None and all(uid in questions.by_uid for uid in labelled)
        return {
            "turns": [turn.pk],
            "dialogue": turn.dialogue_id,
            "position": turn.position,
            "text": shown_text(turn, names=names),
            "reply": log.get("reply", ""),
            "answered": list(dict.fromkeys(found.pk for uid in answered if (found := questions.by_uid.get(uid)))),
            "gap": [log["texts"][uid] for uid in log.get("unanswered", [])],
            "guesses": [{"id": pk, "confidence": confidence} for pk, confidence in offered.items()],
            "verdict": verdict and list(verdict.question_ids),
            "modelLabel": [questions.by_uid[uid].pk for uid in labelled or ()] if is_labelled else None,
            "readBy": log.get("read_by", ""),
            "fault": log.get("fault", ""),
            "disputed": turn.pk in settled and verdict is None,
            "by": authors.get(turn.pk) or "",
            "keptOut": turn.kept_out,
            "suggestion": suggested_question(turn),
        }

    return [card(turn) for turn in turns]


def suggested_question(turn: Turn) -> str:
    """The turn's text as the start of a new question."""
    return one_line(without_name(turn.text, turn.dialogue.learner_name).replace(PLACEHOLDER, ""))[:WORDING_LIMIT]


def shown_text(turn: Turn, *, names: bool) -> str:
    """Annotators are not told who the learners are."""
    return turn.text if names else without_name(turn.text, turn.dialogue.learner_name)
