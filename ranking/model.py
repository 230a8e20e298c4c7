"""A trained character: it reads a turn, replies, and is saved as arrays and JSON."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from ranking import format1
from ranking.corpus import Corpus
from ranking.corpus_schema import corpus_from_json, corpus_to_json
from ranking.encoder import Encoder, load_encoder
from ranking.exchange import Exchange
from ranking.model_file import FORMAT_VERSION, UnreadableModel, arrays_under, open_archive, write_archive
from ranking.questions import HeldOut, Progress, QuestionRanker, QuestionTraining, Thresholds, train_questions
from ranking.responses import ResponseRanker, train_responses

__all__ = ["Model", "Training", "UnreadableModel", "is_current", "train"]


@dataclass(frozen=True)
class Model:
    """Immutable, and safe to share between threads."""

    questions: QuestionRanker
    responses: ResponseRanker
    corpus: Corpus
    """What it was trained on."""

    @cached_property
    def texts(self) -> Mapping[str, str]:
        """Each question's text, by its key."""
        return self.corpus.texts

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

    def retrained_on(self, corpus: Corpus) -> "Model":
        """With the same encoders."""
        return train(corpus, encoder=_named_encoder(self.questions.encoder_names), previous=self).model

    def to_bytes(self) -> bytes:
        """The rankers, their features, settings and encoders, and the corpus: keep it as private as the dialogues."""
        meta: dict[str, Any] = {"corpus": corpus_to_json(self.corpus), "encoders": self.questions.encoder_names}
        arrays: dict[str, Any] = {}
        for part, ranker in (("questions", self.questions), ("responses", self.responses)):
            meta[part], part_arrays = ranker.to_arrays()
            arrays |= {f"{part}/{name}": array for name, array in part_arrays.items()}
        return write_archive(meta, arrays)

    @classmethod
    def from_bytes(cls, data: bytes, ids: Mapping[str, str] | None = None) -> "Model":
        """A file that is not `is_current` is trained again from what it holds, which needs its encoders.

        A file of format 1 knows questions only by their texts. `ids` gives the lasting id for each of those.
        """
        with open_archive(data) as (meta, arrays):
            if _is_current(meta):
                return cls(
                    QuestionRanker.from_arrays(meta["questions"], arrays_under("questions", arrays)),
                    ResponseRanker.from_arrays(meta["responses"], arrays_under("responses", arrays)),
                    corpus_from_json(meta["corpus"]),
                )
            if meta["format"] == 1:
                old = format1.recover(meta, arrays, ids or {})
                responses = ResponseRanker.from_learned(old.corpus, *old.learned_responses)
            else:
                old, corpus, encoders = None, corpus_from_json(meta["corpus"]), meta["encoders"]
        # No vector is reused: nothing shows that today's encoder, or today's reading of a text, would give the same.
        if old is None:
            return train(corpus, encoder=_named_encoder(encoders)).model
        questions = train_questions(old.corpus, encoder=_named_encoder(old.encoder_names)).ranker
        return cls(replace(questions, thresholds=Thresholds(*old.thresholds)), responses, old.corpus)


def is_current(data: bytes) -> bool:
    """Whether a model's file was made with today's features and settings, so that it opens with no training."""
    with open_archive(data) as (meta, _):
        return _is_current(meta)


def _is_current(meta: Mapping[str, Any]) -> bool:
    return (
        meta["format"] == FORMAT_VERSION
        and meta["questions"]["method"] == QuestionRanker.method()
        and meta["responses"]["method"] == ResponseRanker.method()
    )


def _named_encoder(names: Sequence[str]) -> Encoder | None:
    return load_encoder(*names) if names else None


@dataclass(frozen=True, slots=True)
class Training:
    model: Model
    questions: QuestionTraining

    @property
    def held_out(self) -> tuple[HeldOut, ...]:
        """A prediction for each annotated turn and variant, made without it."""
        return self.questions.held_out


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
    return Training(Model(trained.ranker, train_responses(corpus), corpus), trained)
