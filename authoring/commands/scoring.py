"""What `evaluate` and `experiments` both start from."""

import sys
from argparse import Namespace
from pathlib import Path
from typing import Any

from authoring.base.errors import Refusal
from authoring.base.wording import key_of, quoted
from authoring.content.models import Character
from authoring.content.names import QuestionIndex
from authoring.editing.characters import character_named
from authoring.exchange.files import files_at
from authoring.exchange.importing import read_files
from authoring.exchange.package import LoggedTurn
from authoring.training.encoders import encoder_for
from authoring.training.snapshot import take_snapshot
from authoring.training.workings import starting_point
from ranking import Corpus, Dialogue, Turn


def scoring_inputs(options: Namespace) -> tuple[Corpus, dict[str, Any]]:
    character = character_named(options.name)
    corpus = take_snapshot(character).corpus
    test = _test_dialogues(character, options.test) if options.test else None
    encoder, fault = encoder_for(corpus)
    if fault:
        print(fault, file=sys.stderr)
    previous = starting_point(character)
    return corpus, {"encoder": encoder, "previous": previous and previous.questions, "test": test}


def _test_dialogues(character: Character, path: Path) -> list[Dialogue]:
    questions, responses = QuestionIndex(character), dict(character.responses.values_list("key", "name"))
    unknown: dict[str, None] = {}

    def scored(turn: LoggedTurn) -> Turn:
        if (label := turn.agreed_label) is None:
            return Turn(turn.text)
        if label.response and key_of(label.response) not in responses:
            raise Refusal(
                f"{path}: the character has no response {quoted(label.response)}. Import its responses first."
            )
        unknown.update((text, None) for text in label.questions if not questions.find(text))
        asked = tuple(found.uid if (found := questions.find(text)) else text for text in label.questions)
        return Turn(turn.text, asked, not asked, responses.get(key_of(label.response), ""), turn.focus, turn.known)

    logged = [dialogue for reading in read_files(files_at([path])) for dialogue in reading.package.dialogues]
    dialogues = [Dialogue(dialogue.name, tuple(map(scored, dialogue.turns))) for dialogue in logged]
    if not any(turn.questions or turn.out_of_scope for dialogue in dialogues for turn in dialogue.turns):
        raise Refusal(f"{path} has no turns to score. It needs the columns “text” and “question”.")
    if unknown:
        example = quoted(next(iter(unknown)))
        print(
            f"{path}: turns count as wrong where the character lacks their question, as with {example}.",
            file=sys.stderr,
        )
    return dialogues
