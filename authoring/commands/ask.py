import io
import json
import os
import sys
from argparse import Namespace
from collections.abc import Iterator
from itertools import islice
from stat import S_ISREG

import ranking
from authoring.base.errors import Refusal, at
from authoring.base.wording import TURN_LIMIT, checked_prose, one_line
from authoring.dialogues.logs import Log, described
from authoring.editing.characters import character_named
from authoring.exchange.files import File
from authoring.language.consent import consent_of
from authoring.language.models import Consent
from authoring.training.encoders import needing_encoder
from authoring.training.store import load, published_model
from ranking import Exchange

READ_AT_ONCE = 2**15
LINES_AT_ONCE = 1_000


def run(options: Namespace) -> None:
    character = character_named(options.name)
    model, consent = load(published_model(character.pk)), consent_of(character.pk)
    if options.language_model and not consent.reads:
        raise Refusal("Reading by the language model is off. An owner can turn it on, under More, Language model.")
    history: list[Exchange] = []
    texts_by_id = model.texts
    for lines in _waiting_lines():
        dialogues: list[list[str]] = [[]]
        for line in lines:
            if one_line(line):
                dialogues[-1].append(line)
            else:
                dialogues.append([])
        histories = [history, *([] for _ in dialogues[1:])]
        with needing_encoder():
            tidy = [list(map(one_line, texts)) for texts in dialogues]
            if options.language_model:
                chats = [_with_second_readings(model, consent, *each) for each in zip(tidy, histories, strict=True)]
            else:
                chats = model.answer_dialogues(tidy, histories)
        history = histories[-1] + chats[-1]
        for texts, chat in zip(dialogues, chats, strict=True):
            for text, exchange in zip(texts, chat, strict=True):
                print(
                    json.dumps(described(exchange, texts_by_id) | {"text": text})
                    if options.json
                    else one_line(exchange.reply)
                )
        sys.stdout.flush()


def _with_second_readings(
    model: "ranking.Model", consent: Consent, texts: list[str], history: list[Exchange]
) -> list[Exchange]:
    # Only now: the HTTP client would slow the start of every other `ask`.
    from authoring.language.rereading import reread

    chat = list(history)
    for text in texts:
        log = reread(consent, model, Log.of(model.answer(text, chat), 0, model.texts), chat)
        if log.fault:
            print(log.fault, file=sys.stderr)
        chat.append(log.exchange)
    return chat[len(history) :]


def _waiting_lines() -> Iterator[list[str]]:
    """The lines that have arrived: many from a file, which is quicker, or one from a program that is waiting."""
    number = 0
    for data in _arrivals():
        lines = (line.strip() for line in io.StringIO(File("", data).text, newline=None))
        while batch := list(islice(lines, LINES_AT_ONCE)):
            for line in batch:
                with at(f"Line {(number := number + 1)}"):
                    checked_prose(line, "text", TURN_LIMIT)
            yield batch


def _arrivals() -> Iterator[bytes]:
    """A file whole, since in UTF-16 no byte ends a line. From a pipe or a terminal, each run of whole lines."""
    if S_ISREG(os.fstat(sys.stdin.fileno()).st_mode):
        yield sys.stdin.buffer.read()
        return
    rest = b""
    while data := os.read(sys.stdin.fileno(), READ_AT_ONCE):
        whole, end, rest = (rest + data).rpartition(b"\n")
        yield whole + end
        if len(rest) > READ_AT_ONCE:
            yield rest
            rest = b""
    yield rest
