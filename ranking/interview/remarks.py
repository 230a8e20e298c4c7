"""Which of the bank's replies acknowledges an ask that wants no line."""

import re

from ranking.interview.asks import Ask
from ranking.spelling import english_counts

PLAIN_REMARK = "listening"
LIKE_A_REMARK = 0.45
QUESTION_LIKE_A_REMARK = 0.55
"""The cosines at which a statement, and a question, are taken for the bank's nearest remark."""
LONGEST_MURMUR = 3
_AGREEING = ("consent", "connection", "understanding")
_ASKS_THE_PATIENT = re.compile(r"(?:wh\w+|how)(?: \w+)? (?:is|are|do|does|did|was|were|won)\b|(?:have|did|do) you\b")


def is_gibberish(text: str) -> bool:
    """Whether no word is English. A short one may be a murmur, such as "mhm"."""
    return not any(word in english_counts() or len(word) <= LONGEST_MURMUR for word in text.split())


def acknowledgement(ask: Ask, nearest: str, cosine: float, *, alone: bool) -> str:
    """The act for an ask, given its nearest remark. It is `alone` if the turn has no other."""
    if alone and cosine < QUESTION_LIKE_A_REMARK and _ASKS_THE_PATIENT.match(ask.text):
        return "not-sure"
    # "Yes, that's fine" agrees to something, so it is only for a question.
    asking = ask.clause.marked or ask.clause.form != "statement"
    return nearest if cosine >= LIKE_A_REMARK and (asking or nearest not in _AGREEING) else PLAIN_REMARK
