"""How a learner interviewed. It only counts, and each line names the turns that it rests on, so it can be checked."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby

from authoring.base.wording import counted
from authoring.content.names import QuestionIndex
from authoring.dialogues.models import Dialogue, Turn

OPENING_TURNS = 3

_INTRODUCTION = re.compile(
    r"\bmy name(?: is|'?s)\b|\b(?:i am|i'?m|this is) (?:\w+,? ){0,4}(?:dr|doctor|student|nurse|gp|physician)\b", re.I
)
_OPEN = re.compile(
    r"\b(?:tell me|describe|explain|(?:talk|walk|take) me through|what(?:'?s| has| is)? (?:brings|brought|happened|"
    r"been (?:going on|happening)|going on|the (?:problem|matter))|what seems|how (?:can|may) i help|what can i do for|"
    r"how (?:do|does|did|has|have|is|are) .*(?:feel|feeling|affect|affected|affecting)|what do you think|why)\b",
    re.I,
)
_CLOSED = re.compile(
    r"(?:^|[.,?] |\b(?:and|so|ok|okay) )"
    r"(?:do|does|did|is|are|was|were|have|has|had|any|when|where|how (?:long|often|many|much|old))\b",
    re.I,
)
_CONCERN = re.compile(
    r"\b(?:worr(?:y|ied|ies|ying)|scared|scares|afraid|frighten\w*|terrified|concerned|upset|died|passed away)\b", re.I
)
_NO_CONCERN = re.compile(r"(?:\bnot|\bno|\bnever|n't) (?:\w+ ){0,2}(?:worr|scare|afraid|concern|upset)", re.I)
_SYMPATHY = re.compile(
    r"\bsorry (?:to hear|about|for your|that|you)|\b(?:i'?m|i am) (?:so |very |really )?sorry\b|\b(?:must|sounds?) "
    r"(?:\w+ ){0,3}(?:hard|difficult|tough|awful|painful|scary|frightening|worrying|stressful)|\bunderstandable\b|"
    r"\bi (?:can )?(?:understand|see) (?:why|how|your)",
    re.I,
)
_SUMMARY = re.compile(
    r"\b(?:summar(?:y|ise|ize|ising|izing)|recap|sum up|"
    r"you(?:'ve| have) told me|(?:got|have) (?:this|that|it) right)\b",
    re.I,
)


@dataclass(frozen=True, slots=True)
class Observation:
    title: str
    finding: str
    turns: Sequence[Turn] = ()


def observations(turns: Sequence[Turn]) -> list[Observation]:
    introduced = [turn for turn in turns[:OPENING_TURNS] if _does(turn, _INTRODUCTION)]
    opened = [turn for turn in turns if _does(turn, _OPEN)]
    closed = [turn for turn in turns if turn not in opened and _does(turn, _CLOSED) and not _is_remark(turn)]
    summaries = [turn for turn in turns if _does(turn, _SUMMARY)]
    starts = "open" if opened and (not closed or opened[0].position < closed[0].position) else "closed"
    found = [
        Observation(
            "Introduction", f"{'Found' if introduced else 'None found'} in the first {OPENING_TURNS} turns", introduced
        ),
        Observation(
            "Open before closed",
            f"{len(opened)} open and {counted(len(closed), 'closed question')}"
            + (f"; the first was {starts}" if opened or closed else ""),
            opened,
        ),
    ]
    if concerns := [place for place, turn in enumerate(turns) if _voices_concern(turn)]:
        met = [place for place in concerns if any(_does(turn, _SYMPATHY) for turn in turns[place + 1 : place + 2])]
        finding = f"Sympathy followed {len(met)} of the patient’s {counted(len(concerns), 'concern')}"
        found.append(Observation("Sympathy", finding, [turns[place] for place in concerns]))
    return [
        *found,
        Observation(
            "Summary", f"Summed up {counted(len(summaries), 'time')}" if summaries else "None found", summaries
        ),
    ]


def topics_over_time(dialogue: Dialogue, turns: Sequence[Turn]) -> list[tuple[str, list[Turn]]]:
    """Each run of turns on one topic, in order."""
    questions, names = (
        QuestionIndex(dialogue.character).by_uid,
        dict(dialogue.character.topics.values_list("pk", "name")),
    )
    answered = ((turn, turn.log["questions"]) for turn in turns if turn.log and turn.log["decision"] == "answer")
    asked = [
        (names[row.topic_id], turn)
        for turn, uids in answered
        if uids and (row := questions.get(uids[0])) and row.topic_id
    ]
    return [(topic, [turn for _, turn in run]) for topic, run in groupby(asked, lambda pair: pair[0])]


def _does(turn: Turn, pattern: re.Pattern[str]) -> bool:
    return bool(pattern.search(turn.text.replace("’", "'")))


def _is_remark(turn: Turn) -> bool:
    """Asking for consent, or whether the patient can hear, is no question of the history."""
    return bool(turn.log) and not {"consent", "connection", "understanding"}.isdisjoint(
        (turn.log or {}).get("acts", ())
    )


def _voices_concern(turn: Turn) -> bool:
    reply = (turn.log or {}).get("reply", "").replace("’", "'")
    return bool(_CONCERN.search(reply)) and not _NO_CONCERN.search(reply)
