"""A turn's log, to and from the JSON in its row."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from ranking.exchange import Exchange, Guess


@dataclass(frozen=True, slots=True)
class Log:
    """What the character made of a turn in a chat."""

    exchange: Exchange
    model: int


def log_to_json(log: Log) -> dict[str, Any]:
    values = {name: getattr(log.exchange, name) for name in Exchange.__slots__}
    values |= {"guesses": _as_json(log.exchange.guesses), "model": log.model}
    del values["text"]
    return values


def log_from_json(text: str, stored: dict[str, Any]) -> Log:
    values: dict[str, Any] = {
        name: tuple(value) if isinstance(value, list) else value for name, value in stored.items()
    }
    values["guesses"] = tuple(Guess(**guess) for guess in stored["guesses"])
    model = values.pop("model")
    return Log(Exchange(text=text, **values), model)


def described(exchange: Exchange) -> dict[str, Any]:
    """An exchange as programs get it, from the command line and the API."""
    answered = exchange.questions if exchange.decision == "answer" else ()
    first = next((guess for guess in exchange.guesses if guess.question in answered[:1]), exchange.guesses[0])
    return {
        "text": exchange.text,
        "question": first.question,
        "confidence": first.confidence,
        "decision": exchange.decision,
        "reply": exchange.reply,
        "alternatives": _as_json(guess for guess in exchange.guesses if guess is not first)[:4],
        "questions": list(exchange.questions),
        "tags": list(exchange.tags),
    }


def _as_json(guesses: Iterable[Guess]) -> list[dict[str, Any]]:
    return [{"question": guess.question, "confidence": guess.confidence} for guess in guesses]
