"""The wordings of a rule: its label as a sentence, its samples, or failing those the words of its pattern."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field

from ranking.chatscript.notices import Notice, quoted
from ranking.chatscript.patterns import Group, Node, Term
from ranking.chatscript.script import Rule
from ranking.chatscript.speech import fact_words

_SAMPLE = re.compile(r"#!(?:(?:!|(?=[BFKPRST]+\s|x))([A-Z]{1,4}|x)(?!\S)|!)?(.*)")
_ASSIGNMENT = re.compile(r"(?<!\S)([$%][\w$]+) ?= ?(\S+)")
_VARIABLE = re.compile(r"\$\$?([^\W\d]\w*)")
_MAX_PATTERN_WORDINGS = 6


@dataclass(slots=True)
class Samples:
    texts: list[str] = field(default_factory=list)
    placeholders: dict[str, str] = field(default_factory=dict)
    """A sample such as `When did the 1 start $complaint=1` makes `1` stand for that fact."""


def text_key(text: str) -> str:
    return " ".join(text.casefold().split())


def label_sentence(label: str, placeholders: Mapping[str, str] | None = None) -> str:
    """`placeholders` has the value to show for a word. A number among them may touch the word before it."""
    values = placeholders or {}
    label = re.sub(r"(?<=[a-z])[0-9]$", lambda digit: "" if digit[0] in values else digit[0], label.lower())
    words = [values.get(word, word) for word in re.split(r"[\s_-]+", label) if word]
    sentence = " ".join("I" if word == "i" else word for word in words)
    return sentence[:1].upper() + sentence[1:]


def read_samples(rule: Rule, facts: Mapping[str, str], notices: list[Notice]) -> Samples:
    samples = Samples()
    for token in rule.comments:
        if not (sample := _SAMPLE.fullmatch(token.text)):
            continue
        written = " ".join(re.split(r"(?<!\S)#|=>", sample[2])[0].split())
        stand_ins = {word.lower(): name[1:].lower() for name, word in _ASSIGNMENT.findall(written) if name[0] == "$"}
        text = " ".join(_ASSIGNMENT.sub("", written).split())
        numbers = re.findall(r"[0-9]+", f"{text} {rule.label}")
        stand_ins = {word: name for word, name in stand_ins.items() if not word.isdigit() or word in numbers}
        samples.placeholders |= {word: name for word, name in stand_ins.items() if word.isdigit()}
        filled = _fill(text, stand_ins, facts)
        if sample[1] in ("F", "x"):
            fault = "is a test, not a wording"
        elif filled is None:
            fault = "stands for a fact that this bot lacks"
        else:
            plain = not _VARIABLE.search(text) and not any(word.isdigit() for word in stand_ins)
            samples.texts += filter(None, [text if plain else "", filled, _with_pronoun(text, stand_ins)])
            continue
        notices.append(rule.topic.source.notice(token.start, "sample", f"{quoted(text)} {fault}, and is left out."))
    return samples


def _fill(text: str, stand_ins: Mapping[str, str], facts: Mapping[str, str]) -> str | None:
    """The sample with this bot's facts in place. None if it cannot do without one that is missing."""
    needed = [
        *_VARIABLE.findall(text.lower()),
        *(name for word, name in stand_ins.items() if word.isdigit() and word in text),
    ]
    if not all(facts.get(name) for name in needed):
        return None
    values = {word: fact_words(facts[name]) for word, name in stand_ins.items() if facts.get(name)}
    text = re.sub(r"(?<![\w$])\w+", lambda word: values.get(word[0].lower(), word[0]), text)
    # A number may touch the word before it, as in `methods1`.
    text = (
        re.sub(r"(?<=[a-z])[0-9]\b", lambda digit: "" if digit[0] in values else digit[0], text)
        if "$" not in text
        else text
    )
    return _VARIABLE.sub(lambda variable: fact_words(facts.get(variable[1].lower(), "")), text)


def _with_pronoun(text: str, stand_ins: Mapping[str, str]) -> str:
    """Learners seldom name the chief complaint: `When did the 1 start` is mostly asked as `When did it start`."""
    spoken, changes = re.subn(r"\b(?:the|your) 1\b", "it", text)
    return spoken if changes and "1" in stand_ins else ""


def pattern_wordings(node: Node) -> list[str]:
    """A few of the shortest things that a pattern matches, with a concept's name standing for its members."""
    if isinstance(node, Term):
        return [fact_words(node.key.lstrip("'").replace("*", ""))]
    if not isinstance(node, Group) or node.kind == "{":
        return []
    parts = [wordings for wordings in map(pattern_wordings, node.items) if wordings]
    if node.kind == "[":
        return [wording for wordings in parts for wording in wordings][:_MAX_PATTERN_WORDINGS]
    count = max(map(len, parts), default=0)
    return [" ".join(wordings[at % len(wordings)] for wordings in parts) for at in range(count)]
