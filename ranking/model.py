"""A trained character: it reads a turn, replies, and is saved as arrays and JSON."""

import io
import json
import zipfile
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from ranking.corpus import Corpus
from ranking.encoder import Encoder
from ranking.exchange import Exchange
from ranking.questions import HeldOut, Progress, QuestionRanker, train_questions
from ranking.responses import ResponseRanker, train_responses

FORMAT_VERSION = 1


class UnreadableModel(Exception):
    """The bytes are damaged, or were written by a newer release."""


@dataclass(frozen=True, slots=True)
class Model:
    """Immutable, and safe to share between threads."""

    questions: QuestionRanker
    responses: ResponseRanker

    @property
    def texts(self) -> Mapping[str, str]:
        """Each question's text, by its key."""
        return {key: question.text for key, question in self.responses.chooser.repertoire.questions.items()}

    def answer(self, text: str, history: Sequence[Exchange] = ()) -> Exchange:
        """Reply to one turn. `history` holds this dialogue's earlier exchanges, oldest first."""
        return self.responses.respond(self.questions.interpret([text], [history])[0], history)

    def answer_dialogues(
        self, dialogues: Sequence[Sequence[str]], histories: Sequence[Sequence[Exchange]] | None = None
    ) -> list[list[Exchange]]:
        """What `answer` would give for every turn of every dialogue, faster. Each may go on from a history."""
        chats = [list(history) for history in histories or [()] * len(dialogues)]
        for position in range(max(map(len, dialogues), default=0)):
            going = [
                (texts[position], chat) for texts, chat in zip(dialogues, chats, strict=True) if position < len(texts)
            ]
            exchanges = self.questions.interpret([text for text, _ in going], [chat for _, chat in going])
            for exchange, (_, chat) in zip(exchanges, going, strict=True):
                chat.append(self.responses.respond(exchange, chat))
        return [chat[len(chat) - len(texts) :] for texts, chat in zip(dialogues, chats, strict=True)]

    def to_bytes(self) -> bytes:
        """A NumPy `.npz` archive, whose `meta` entry is JSON."""
        meta: dict[str, object] = {"format": FORMAT_VERSION}
        arrays: dict[str, np.ndarray] = {}
        for part, ranker in (("questions", self.questions), ("responses", self.responses)):
            meta[part], own = ranker.to_arrays()
            arrays |= {f"{part}/{name}": array for name, array in own.items()}
        output = io.BytesIO()
        np.savez(output, allow_pickle=False, meta=np.frombuffer(json.dumps(meta).encode(), np.uint8), **arrays)
        return output.getvalue()

    @classmethod
    def from_bytes(cls, data: bytes) -> Self:
        try:
            with np.load(io.BytesIO(data), allow_pickle=False) as archive:
                meta = json.loads(archive["meta"].tobytes())
                if meta["format"] > FORMAT_VERSION:
                    raise UnreadableModel("The model was written by a newer Bedside. Upgrade this one to read it.")
                questions, responses = (
                    {name.removeprefix(part): archive[name] for name in archive if name.startswith(part)}
                    for part in ("questions/", "responses/")
                )
            return cls(
                QuestionRanker.from_arrays(meta["questions"], questions),
                ResponseRanker.from_arrays(meta["responses"], responses),
            )
        except (zipfile.BadZipFile, ValueError, KeyError, EOFError) as error:
            raise UnreadableModel("The model’s file is damaged.") from error


@dataclass(frozen=True, slots=True)
class Training:
    model: Model
    held_out: tuple[HeldOut, ...]
    """A prediction for each annotated turn and variant, made without it."""


def train(
    corpus: Corpus, *, encoder: Encoder | None, previous: Model | None = None, progress: Progress | None = None
) -> Training:
    """Train a model. With no `encoder`, it uses word features alone. `previous` only saves time.

    >>> from ranking import Question, Response
    >>> corpus = Corpus(
    ...     questions=(Question("Where does it hurt?", response_class="site"), Question("Do you smoke?")),
    ...     responses=(Response("site-1", "site", "In my lower back."),),
    ... )
    >>> train(corpus, encoder=None).model.answer("where does it hurt").reply
    'In my lower back.'
    """
    trained = train_questions(
        corpus, encoder=encoder, previous=previous.questions if previous else None, progress=progress
    )
    return Training(Model(trained.ranker, train_responses(corpus)), trained.held_out)
