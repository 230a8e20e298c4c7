"""Writes the sheets that `sheets` reads."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from itertools import zip_longest

from authoring.base.grouping import grouped
from authoring.base.wording import OUT_OF_SCOPE, join_list, key_of
from authoring.exchange.conditions import condition_text
from authoring.exchange.package import LoggedTurn, Package
from authoring.exchange.sheet import COLUMNS
from authoring.exchange.tables import write_csv, write_workbook
from ranking.corpus import Intention, Response


def question_csv(package: Package) -> bytes:
    """Its answers are each class's plain responses or, failing those, its first unconditional one."""
    answers = {}
    for name, responses in grouped((r.response_class, r) for r in package.responses if not r.conditions).items():
        plain = [response for response in responses if response.intention == Intention()]
        answers[name] = [response.text for response in plain or responses[:1]]
    return write_csv(_question_rows(package, answers))


def dialogue_csv(package: Package) -> bytes:
    return write_csv(_dialogue_rows(package))


def workbook(package: Package) -> bytes:
    """Each reply text stands once: as an answer where that says it all, otherwise in the response sheet."""
    chosen = {label.response for dialogue in package.dialogues for turn in dialogue.turns for label in turn.labels}
    reached = {question.response_class for question in package.questions}
    answers = {
        name: [response.text for response in responses]
        for name, responses in grouped((r.response_class, r) for r in package.responses).items()
        if name in reached and all(_is_answer(response) and response.name not in chosen for response in responses)
    }
    others = [response for response in package.responses if response.response_class not in answers]
    sheets = {
        "Questions": _question_rows(package, answers),
        "Dialogues": _dialogue_rows(package),
        "Responses": iter([list(COLUMNS["responses"]), *map(_response_row, others)]),
    }
    if package.facts:
        sheets["Facts"] = iter([list(COLUMNS["facts"]), *map(list, package.facts.items())])
    return write_workbook(sheets)


def _is_answer(response: Response) -> bool:
    bare = Response(response.name, response.response_class, response.text)
    return response == bare and re.search(r" #\d+$", response.name) is not None


def _question_rows(package: Package, answers: Mapping[str, list[str]]) -> Iterator[list[str]]:
    yield list(COLUMNS["questions"])
    users = Counter(question.response_class for question in package.questions)
    for question in package.questions:
        leads_to = question.response_class
        texts = answers.get(leads_to, [])
        implied = texts and users[leads_to] == 1 and key_of(leads_to) == key_of(question.text)
        for variant, answer in zip_longest(question.variants or [""], texts, fillvalue=""):
            yield [question.text, variant, answer, question.topic, "" if implied else leads_to]


def _dialogue_rows(package: Package) -> Iterator[list[str]]:
    """Columns that no turn uses are left out. Dialogues with one name get numbers, to stay apart."""
    rows, taken = [], set()
    for dialogue in package.dialogues:
        name, number = dialogue.name, 1
        while name in taken:
            name = f"{dialogue.name} ({(number := number + 1)})"
        taken.add(name)
        rows += [[name, *_turn_cells(turn)] for turn in dialogue.turns]
    header = COLUMNS["dialogues"]
    unused = {"focus": "?", "known": "?"}
    kept = [i for i, name in enumerate(header) if i < 3 or any(row[i] != unused.get(name, "") for row in rows)]
    for row in [header, *rows]:
        yield [row[i] for i in kept]


def _turn_cells(turn: LoggedTurn) -> list[str]:
    label = turn.agreed_label
    first, *others = (label.questions or [OUT_OF_SCOPE]) if label else [""]
    second = "\n".join(others)
    focus, known = ("?" if names is None else " ".join(names) for names in (turn.focus, turn.known))
    return [turn.text, first, label.response if label else "", focus, known, second, "yes" if turn.kept_out else ""]


def _response_row(response: Response) -> list[str]:
    intention = response.intention
    return [
        *(response.name, response.response_class, response.text),
        *(intention.topic, " ".join(intention.focus), intention.speech_act, intention.grounding_act),
        " ".join(intention.attributes),
        "\n".join(map(condition_text, response.conditions)),
        join_list(response.tags),
    ]
