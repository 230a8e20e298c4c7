"""A turn's log, to and from the JSON in its row."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from pydantic import TypeAdapter

from ranking.exchange import Exchange

_EXCHANGE = TypeAdapter(Exchange)


@dataclass(frozen=True, slots=True)
class Log:
    """What the character made of a turn in a chat. The exchange names questions by their lasting ids."""

    exchange: Exchange
    model: int
    texts: dict[str, str] = field(default_factory=dict)
    """What the model called each of those questions."""
    read_by: str = ""
    """The language model that decided, if the local ranker did not."""
    fault: str = ""
    """Why a language model that should have decided did not."""

    @classmethod
    def of(cls, exchange: Exchange, model: int, texts: Mapping[str, str]) -> "Log":
        named = (*(guess.question for guess in exchange.guesses), *exchange.questions, *exchange.unanswered)
        return cls(exchange, model, {uid: texts.get(uid, uid) for uid in named})

    def with_ids(self, new_id: Callable[[str], str]) -> "Log":
        old = Log.of(self.exchange, self.model, self.texts)
        exchange = replace(
            old.exchange,
            guesses=tuple(replace(guess, question=new_id(guess.question)) for guess in old.exchange.guesses),
            questions=tuple(map(new_id, old.exchange.questions)),
            unanswered=tuple(map(new_id, old.exchange.unanswered)),
        )
        return replace(self, exchange=exchange, texts={new_id(uid): text for uid, text in old.texts.items()})


def log_to_json(log: Log) -> dict[str, Any]:
    stored: dict[str, Any] = _EXCHANGE.dump_python(log.exchange, mode="json", exclude={"text"})
    readers = {name: value for name, value in (("read_by", log.read_by), ("fault", log.fault)) if value}
    return stored | {"model": log.model, "texts": log.texts} | readers


def log_from_json(text: str, stored: dict[str, Any]) -> Log:
    exchange = _EXCHANGE.validate_python(stored | {"text": text})
    return Log(exchange, stored["model"], stored["texts"], stored.get("read_by", ""), stored.get("fault", ""))


def described(exchange: Exchange, texts: Mapping[str, str]) -> dict[str, Any]:
    """An exchange as programs get it, from the command line and the API."""
    answered = exchange.questions if exchange.decision == "answer" else ()
    first = next((guess for guess in exchange.guesses if guess.question in answered[:1]), exchange.guesses[0])
    others = [guess for guess in exchange.guesses if guess is not first][:4]
    return {
        "text": exchange.text,
        "question": texts[first.question],
        "confidence": first.confidence,
        "decision": exchange.decision,
        "reply": exchange.reply,
        "alternatives": [{"question": texts[guess.question], "confidence": guess.confidence} for guess in others],
        "questions": [texts[uid] for uid in exchange.questions],
        "question_ids": list(exchange.questions),
        "tags": list(exchange.tags),
    }
