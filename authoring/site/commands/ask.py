import json
import os
import sys
from argparse import Namespace
from collections.abc import Iterator

from authoring.content.characters import character_named
from authoring.content.wording import TURN_LIMIT, checked_prose, one_line
from authoring.dialogues.logs import described
from authoring.exchange.files import File
from authoring.site.errors import at
from authoring.training.store import load, needing_encoder, published_model
from ranking import Exchange

READ_AT_ONCE = 2**15


def run(options: Namespace) -> None:
    model = load(published_model(character_named(options.name).pk))
    history: list[Exchange] = []
    for lines in _waiting_lines():
        dialogues: list[list[str]] = [[]]
        for line in lines:
            if one_line(line):
                dialogues[-1].append(line)
            else:
                dialogues.append([])
        histories = [history, *([] for _ in dialogues[1:])]
        with needing_encoder():
            chats = model.answer_dialogues([list(map(one_line, texts)) for texts in dialogues], histories)
        history = histories[-1] + chats[-1]
        for texts, chat in zip(dialogues, chats, strict=True):
            for text, exchange in zip(texts, chat, strict=True):
                print(json.dumps(described(exchange) | {"text": text}) if options.json else one_line(exchange.reply))
        sys.stdout.flush()


def _waiting_lines() -> Iterator[list[str]]:
    """The lines that have arrived: many from a file, which is quicker, or one from a program that is waiting."""
    number, rest, more = 0, b"", True
    while more:
        data = os.read(sys.stdin.fileno(), READ_AT_ONCE)
        *whole, rest = (rest + data).split(b"\n")
        more = bool(data)
        if not more or len(rest) > READ_AT_ONCE:
            whole, rest = [*whole, rest], b""
        lines = [File("", line).text.strip() for line in whole]
        for line in lines:
            with at(f"Line {(number := number + 1)}"):
                checked_prose(line, "text", TURN_LIMIT)
        yield lines
