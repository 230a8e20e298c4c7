import json
import sys
from argparse import Namespace

from authoring.content.characters import character_named
from authoring.content.wording import TURN_LIMIT, checked, one_line
from authoring.dialogues.logs import described
from authoring.exchange.files import File
from authoring.exchange.sheet import at
from authoring.training.store import load, needing_encoder, published_model
from ranking import Exchange


def run(options: Namespace) -> None:
    model = load(published_model(character_named(options.name)))
    history: list[Exchange] = []
    for number, line in enumerate(sys.stdin.buffer, 1):
        text = File("", line).text.strip()
        if not one_line(text):
            history = []
            continue
        with at(f"Line {number}"), needing_encoder():
            history.append(model.answer(checked(text, "text", TURN_LIMIT), history))
        print(json.dumps(described(history[-1]) | {"text": text}) if options.json else history[-1].reply, flush=True)
