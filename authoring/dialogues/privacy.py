"""Keeps learners' names out of what others see."""

import re
from dataclasses import replace

from authoring.exchange.package import LoggedDialogue, LoggedTurn

PLACEHOLDER = "[name]"
# A learner may also introduce themself by a name that they did not sign in with.
_INTRODUCTION = re.compile(
    r"(\b(?:my name(?: is|['’]s)|(?:i am|i['’]?m|this is) (?:student )?(?:dr|doctor)\b\.?)\s+)"
    r"(?:(?:student )?(?:dr|doctor)\b\.?\s+)?[\w'’-]+(?-i:\s+[A-Z][a-z][\w'’-]*)?",
    re.IGNORECASE,
)


def without_name(text: str, learner: str) -> str:
    parts = sorted(
        {part for part in re.findall(r"\w+", learner) if len(part) > 1} - {"Dr", "dr"}, key=len, reverse=True
    )
    text = _INTRODUCTION.sub(rf"\g<1>{PLACEHOLDER}", text)
    if parts:
        name = "(?:" + "|".join(map(re.escape, parts)) + ")"
        text = re.sub(rf"(?<![\w\[]){name}(?:[ -]{name})*(?!\w)", PLACEHOLDER, text, flags=re.IGNORECASE)
    return text


def anonymous(dialogue: LoggedDialogue) -> LoggedDialogue:
    def scrubbed(turn: LoggedTurn) -> LoggedTurn:
        text = without_name(turn.text, dialogue.learner)
        log = turn.log and replace(turn.log, exchange=replace(turn.log.exchange, text=text))
        return replace(turn, text=text, log=log, labels=tuple(replace(label, author="") for label in turn.labels))

    name = without_name(dialogue.name, dialogue.learner)
    return replace(dialogue, name=name, learner="", turns=tuple(map(scrubbed, dialogue.turns)))


def names_learner(text: str, learner: str) -> bool:
    """Stricter than `without_name`, so that a learner called Will does not rule out "will you…"."""
    whole_name = learner and re.search(rf"(?<!\w){re.escape(learner)}(?!\w)", text, re.IGNORECASE)
    capitalised = set(re.findall(r"(?<=[\w,.] )[A-Z]\w+", text)) & set(learner.title().split()) - {"Dr"}
    return bool(_INTRODUCTION.search(text) or capitalised or (whole_name and " " in learner))
