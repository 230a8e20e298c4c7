"""A response's conditions as they are written in a sheet, one to a line."""

from authoring.base.errors import Refusal
from authoring.base.wording import key_of, one_line, quoted
from ranking.corpus import Condition


def parse_condition(line: str) -> Condition:
    kind, _, subject = line.partition(":")
    match key_of(kind).replace("_", " "):
        case "first time":
            return Condition("first_time")
        case "asked again":
            return Condition("asked_again")
        case "after":
            return Condition("after_question", one_line(subject))
        case "fact" if subject.strip():
            name, _, value = subject.partition("=")
            return Condition("fact", one_line(name), one_line(value))
    raise Refusal(
        f"{quoted(line)} is not a condition. Write “first time”, “asked again”, “after: a question”, "
        "“fact: name” or “fact: name = value”."
    )


def condition_text(condition: Condition) -> str:
    if condition.kind == "after_question":
        return f"after: {condition.subject}"
    if condition.kind == "fact":
        return f"fact: {condition.subject}" + (f" = {condition.value}" if condition.value else "")
    return condition.kind.replace("_", " ")
