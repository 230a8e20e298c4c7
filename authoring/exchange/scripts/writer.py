"""Writes a character as a station script in Markdown, which imports again as the same case."""

from collections.abc import Iterator
from itertools import groupby

from authoring.base.grouping import grouped
from authoring.base.wording import one_line
from authoring.exchange.package import Package, ScriptPassage
from authoring.exchange.scripts.inline import escaped
from authoring.exchange.scripts.station import ANSWERS
from ranking.responses.slots import fill_slots

_KEPT_HEADINGS = {
    "direction": "Stage directions",
    "finding": "Findings",
    "diagnosis": "Diagnosis",
    "examiner": "Notes for the examiner",
    "note": "Other notes",
}


def write(package: Package) -> bytes:
    kinds = grouped((passage.kind, passage) for passage in package.passages)
    parts = [f"# {_text(kinds['title'][0].words or kinds['title'][0].text)}"] if kinds["title"] else []
    if briefing := [f"- {_text(line)}" for line in package.description.splitlines() if line.strip()]:
        parts += ["## Instructions to the candidate", "\n".join(briefing)]
    parts += ["## Instructions to the actor", *_lines(package, kinds["line"])]
    for kind, heading in _KEPT_HEADINGS.items():
        items = [(each.heading, _item(each.label, _text(each.words or each.text))) for each in kinds[kind]]
        parts += _section(f"## {heading}", items)
    marks = [(each.section, each.question, each.weight) for each in package.checklist]
    marks += [(each.heading, each.text, each.weight) for each in kinds["mark"] if not each.question]
    items = [(section, f"- {_text(text)} ({weight:g} mark{'s' * (weight != 1)})") for section, text, weight in marks]
    parts += _section("## Mark scheme", items)
    return ("\n\n".join(parts) + "\n").encode()


def _lines(package: Package, lines: list[ScriptPassage]) -> list[str]:
    answers = {each.response_class: each.text for each in reversed(package.responses) if not each.conditions}
    scripted = {line.question: (place, line) for place, line in reversed(list(enumerate(lines)))}
    topics = grouped(
        (each.topic, each) for each in sorted(package.questions, key=lambda q: scripted.get(q.text, (len(lines),))[0])
    )
    items = []
    for topic, questions in topics.items():
        for question in questions:
            line = scripted[question.text][1] if question.text in scripted else None
            answer = one_line(fill_slots(answers.get(question.response_class, ""), package.facts))
            if line and line.flag and answer == line.words:
                words = escaped(line.text, brackets=True)
            elif answer:
                words = f"“{escaped(answer, brackets=True)}”"
            else:
                continue
            items.append((topic, f"{_item(line.label if line else '', words)}\n  - {ANSWERS}: {_text(question.text)}"))
    return list(_under_headings(items))


def _section(title: str, items: list[tuple[str, str]]) -> list[str]:
    return [title, *_under_headings(items, title.lstrip("# "))] if items else []


def _under_headings(items: list[tuple[str, str]], title: str = "") -> Iterator[str]:
    """Items with no heading come first, or they would fall under another's."""
    for heading, group in groupby(sorted(items, key=lambda item: item[0] not in ("", title)), lambda item: item[0]):
        if heading not in ("", title):
            yield f"### {_text(heading)}"
        yield "\n".join(text for _, text in group)


def _item(label: str, markdown: str) -> str:
    return f"- **{_text(label)}:** {markdown}" if label else f"- {markdown}"


def _text(text: str) -> str:
    return escaped(one_line(text))
