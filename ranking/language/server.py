"""Calls an OpenAI-compatible chat server, and gives back only what fits a schema, and only in time."""

import json
import threading
import time
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from email.utils import parsedate_to_datetime
from typing import Any, Protocol

import httpx
from pydantic import BaseModel, Field, ValidationError

CALLS_AT_ONCE = 8
ANSWER_BYTES = 2**20
USUAL_PAUSE = 1.0
LONGEST_PAUSE = 600.0
_REJECTED = (400, 415, 422, 501)
_STATUSES = {
    401: "The server refused the key.",
    403: "The server refused the key.",
    404: "The server has no such address or model. The address usually ends in /v1.",
    429: "The server is getting too many requests.",
}


class NoAnswer(Exception):
    """Its message never quotes the server, which may echo the key or a learner's text."""

    def __init__(self, message: str, tokens: int = 0) -> None:
        super().__init__(message)
        self.tokens = tokens


@dataclass(frozen=True, slots=True)
class Prompt:
    instructions: str
    material: Mapping[str, Any]
    """Sent as JSON in a message of its own, so that nobody's text can pass for an instruction."""
    schema: Mapping[str, Any]
    most_tokens: int


@dataclass(frozen=True, slots=True)
class Answer:
    value: Any
    tokens: int = 0


class Answerer(Protocol):
    def answer(self, prompt: Prompt, seconds: float) -> Answer: ...


def strict_object(**properties: Mapping[str, Any]) -> dict[str, Any]:
    """In a strict schema, every property is required and no other is allowed."""
    return {"type": "object", "properties": properties, "required": list(properties), "additionalProperties": False}


class _Message(BaseModel):
    content: str | None = None
    refusal: str | None = None


class _Choice(BaseModel):
    message: _Message
    finish_reason: str | None = None


class _Usage(BaseModel):
    total_tokens: int = Field(0, ge=0, lt=10**8)


class _Completion(BaseModel):
    choices: list[_Choice] = Field(min_length=1)
    usage: _Usage | None = None


class Server:
    """Threads may share it. When all its calls are taken, another is refused at once, and does not queue."""

    def __init__(self, url: str, model: str, key: str = "") -> None:
        self._url, self._model = f"{url.rstrip('/').removesuffix('/chat/completions')}/chat/completions", model
        self._headers = {"Authorization": f"Bearer {key}"} if key else {}
        self._client = httpx.Client()
        self._threads = ThreadPoolExecutor(CALLS_AT_ONCE)
        self._free = threading.Semaphore(CALLS_AT_ONCE)
        self._dialect = 0
        self._paused_until = 0.0

    def answer(self, prompt: Prompt, seconds: float) -> Answer:
        if not self._free.acquire(blocking=False):
            raise NoAnswer("Too many calls were already waiting for the model.")
        # The client's own timeout is for each read, and a server that dribbles would outlast it.
        call = self._threads.submit(self._negotiate, prompt, time.monotonic() + seconds)
        call.add_done_callback(lambda _: self._free.release())
        try:
            return call.result(seconds)
        except (TimeoutError, httpx.TimeoutException):
            raise NoAnswer(f"The model did not answer within {seconds:g} seconds.") from None
        except (httpx.HTTPError, httpx.InvalidURL, UnicodeError) as error:
            raise NoAnswer(f"The server could not be reached ({type(error).__name__}).") from None

    def _negotiate(self, prompt: Prompt, deadline: float) -> Answer:
        """Try the ways of asking in turn, and remember the one that the server takes."""
        for dialect, options in list(enumerate(_dialects(prompt)))[self._dialect :]:
            status, body = self._post({"model": self._model, "messages": _messages(prompt), **options}, deadline)
            if status == httpx.codes.OK:
                self._dialect = dialect
                return _read(body)
            if status not in _REJECTED:
                break
        usual = " The text may be longer than the model can take." if status in _REJECTED else ""
        raise NoAnswer(_STATUSES.get(status, f"The server answered with error {status}.{usual}"))

    def _post(self, request: Mapping[str, Any], deadline: float) -> tuple[int, bytes]:
        """A busy or failing server is tried once more, if the wait that it asks for leaves time."""
        for _ in range(2):
            if self._paused_until >= deadline:
                return httpx.codes.TOO_MANY_REQUESTS, b""
            time.sleep(max(self._paused_until - time.monotonic(), 0))
            left, body = max(deadline - time.monotonic(), 0.001), b""
            with self._client.stream("POST", self._url, json=request, headers=self._headers, timeout=left) as response:
                for chunk in response.iter_bytes():
                    if time.monotonic() > deadline:
                        raise TimeoutError
                    if len(body := body + chunk) > ANSWER_BYTES:
                        raise NoAnswer("The server’s answer was far too long.")
            status = response.status_code
            if status == httpx.codes.TOO_MANY_REQUESTS or (status >= 500 and "Retry-After" in response.headers):
                self._paused_until = time.monotonic() + _pause(response.headers.get("Retry-After", ""))
            elif status < 500 or status in _REJECTED:
                break
        return status, body


def _pause(retry_after: str) -> float:
    """The header is a number of seconds, or a date."""
    with suppress(ValueError):
        return min(LONGEST_PAUSE, float(retry_after))
    with suppress(ValueError):
        return min(LONGEST_PAUSE, parsedate_to_datetime(retry_after).timestamp() - time.time())
    return USUAL_PAUSE


def _messages(prompt: Prompt) -> list[dict[str, str]]:
    return [
        {"role": "system", "content": prompt.instructions},
        {"role": "user", "content": json.dumps(prompt.material, ensure_ascii=False)},
    ]


def _dialects(prompt: Prompt) -> list[dict[str, Any]]:
    schema = {"type": "json_schema", "json_schema": {"name": "answer", "strict": True, "schema": prompt.schema}}
    plain = {"max_tokens": prompt.most_tokens, "temperature": 0}
    return [
        plain | {"response_format": schema},
        # OpenAI's reasoning models take neither of the usual two, and spend tokens before they answer.
        {"max_completion_tokens": prompt.most_tokens + 4_000, "response_format": schema},
        plain | {"response_format": {"type": "json_object"}},
        plain,
    ]


def _read(body: bytes) -> Answer:
    try:
        completion = _Completion.model_validate_json(body)
    except ValidationError:
        raise NoAnswer("What the server sent was not a chat completion.") from None
    choice, tokens = completion.choices[0], completion.usage.total_tokens if completion.usage else 0
    if choice.message.refusal or choice.finish_reason == "content_filter":
        raise NoAnswer("The model refused to answer.", tokens)
    if choice.finish_reason == "length":
        raise NoAnswer("The model’s answer was cut off.", tokens)
    # With no schema to hold it, a model may think aloud first, or put a fence around its JSON.
    text = (choice.message.content or "").rpartition("</think>")[2]
    try:
        return Answer(json.loads(text[text.index("{") : text.rindex("}") + 1]), tokens)
    except (ValueError, RecursionError):
        raise NoAnswer("The model’s answer was not JSON.", tokens) from None
