"""Writes the sheets that `sheets` reads."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from itertools import zip_longest

from authoring.base.grouping import grouped
from authoring.base.wording import OUT_OF_SCOPE, join_list, key_of
from authoring.exchange.conditions import condition_text
from authoring.exchange.package import LoggedTurn, Package
from authoring.exchange.sheet import COLUMNS
from authoring.exchange.stamps import STAMP, Stamper
from authoring.exchange.tables import write_csv, write_workbook
from ranking.corpus import Intention, Response

Cells = dict[str, str]
_UNUSED = {"response": "", "focus": "?", "known": "?", "second_question": "", "kept_out": ""}


def question_csv(package: Package, stamper: Stamper) -> bytes:
    """Its answers are each class's plain responses or, failing those, its first unconditional one."""
    answers = {}
    for name, responses in grouped((r.response_class, r) for r in package.responses if not r.conditions).items():
        plain = [response for response in responses if response.intention == Intention()]
        answers[name] = [response.text for response in plain or responses[:1]]
    return write_csv(_table("questions", _question_rows(package, answers), stamper))


def dialogue_csv(package: Package, stamper: Stamper) -> bytes:
    return write_csv(_table("dialogues", _dialogue_rows(package), stamper))


def workbook(package: Package, stamper: Stamper) -> bytes:
    """Each reply text stands once: as an answer where that says it all, otherwise in the response sheet."""
    chosen = {label.response for dialogue in package.dialogues for turn in dialogue.turns for label in turn.labels}
    reached = {question.response_class for question in package.questions}
    answers = {
        name: [response.text for response in responses]
        for name, responses in grouped((r.response_class, r) for r in package.responses).items()
        if name in reached and all(_is_answer(response) and response.name not in chosen for response in responses)
    }
    sheets = {
        "questions": _question_rows(package, answers),
        "dialogues": _dialogue_rows(package),
        "responses": (("", response_cells(each)) for each in package.responses if each.response_class not in answers),
    }
    if package.facts:
        sheets["facts"] = (("", {"fact": name, "value": value}) for name, value in package.facts.items())
    return write_workbook({kind.title(): _table(kind, rows, stamper) for kind, rows in sheets.items()})


def _is_answer(response: Response) -> bool:
    bare = Response(response.name, response.response_class, response.text)
    return response == bare and re.search(r" #\d+$", response.name) is not None


def _table(kind: str, rows: Iterable[tuple[str, Cells]], stamper: Stamper) -> Iterator[list[str]]:
    """Each row comes with what its stamp refers to. A dialogue sheet leaves out the columns that no turn uses."""
    stamped = [cells | {STAMP: stamper.stamp(kind, reference, cells)} for reference, cells in rows]
    header = [
        name
        for name in COLUMNS[kind]
        if kind != "dialogues" or name not in _UNUSED or any(cells[name] != _UNUSED[name] for cells in stamped)
    ]
    yield header
    yield from ([cells[name] for name in header] for cells in stamped)


def _question_rows(package: Package, answers: Mapping[str, list[str]]) -> Iterator[tuple[str, Cells]]:
    users = Counter(question.response_class for question in package.questions)
    for question in package.questions:
        leads_to = question.response_class
        texts = answers.get(leads_to, [])
        implied = texts and users[leads_to] == 1 and key_of(leads_to) == key_of(question.text)
        shared = {"question": question.text, "topic": question.topic, "class": "" if implied else leads_to}
        for variant, answer in zip_longest(question.variants or [""], texts, fillvalue=""):
            yield question.id, shared | {"variant": variant, "answer": answer}


def _dialogue_rows(package: Package) -> Iterator[tuple[str, Cells]]:
    """Dialogues with one name get numbers, to stay apart."""
    taken = set()
    for dialogue in package.dialogues:
        name, number = dialogue.name, 1
        while name in taken:
            name = f"{dialogue.name} ({(number := number + 1)})"
        taken.add(name)
        yield from ((f"{dialogue.row}.{turn.row}", {"dialogue": name} | turn_cells(turn)) for turn in dialogue.turns)


def turn_cells(turn: LoggedTurn) -> Cells:
    label = turn.agreed_label
    first, *others = (label.questions or [OUT_OF_SCOPE]) if label else [""]
    focus, known = ("?" if names is None else " ".join(names) for names in (turn.focus, turn.known))
    return {
        "text": turn.text,
        "question": first,
        "second_question": "\n".join(others),
        "response": label.response if label else "",
        "focus": focus,
        "known": known,
        "kept_out": "yes" if turn.kept_out else "",
    }


def response_cells(response: Response) -> Cells:
    intention = response.intention
    return {
        "response": response.name,
        "class": response.response_class,
        "text": response.text,
        "topic": intention.topic,
        "focus": " ".join(intention.focus),
        "speech_act": intention.speech_act,
        "grounding_act": intention.grounding_act,
        "attributes": " ".join(intention.attributes),
        "conditions": "\n".join(map(condition_text, response.conditions)),
        "tags": join_list(response.tags),
    }
