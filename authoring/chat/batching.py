"""Answers turns that arrive together as one batch, which takes little longer than one turn alone."""

import threading
import time
from collections import deque
from collections.abc import Sequence
from concurrent.futures import Future
from dataclasses import replace
from queue import SimpleQueue

import ranking
from ranking import Exchange

RUSH_TURNS_A_SECOND = 15


class Rush:
    """Whether turns come faster than the second encoder could read them.

    It begins only once they queue, so one quick caller alone never starts it, and lasts while they keep coming.
    """

    def __init__(self) -> None:
        self._arrivals: deque[float] = deque(maxlen=RUSH_TURNS_A_SECOND)
        self._on = False

    def is_on_after(self, turns: int, now: float) -> bool:
        self._arrivals.extend([now] * turns)
        busy = len(self._arrivals) == RUSH_TURNS_A_SECOND and now - self._arrivals[0] < 1
        self._on = busy and (self._on or turns > 1)
        return self._on


_waiting: "SimpleQueue[tuple[ranking.Model, str, Sequence[Exchange], Future[Exchange]]]" = SimpleQueue()
_answering = threading.Lock()
_rush = Rush()


def answer(model: "ranking.Model", text: str, history: Sequence[Exchange]) -> Exchange:
    """As `model.answer`, but in a rush without its second opinion.

    Whichever thread gets its turn answers for all that wait, so a lone turn waits for nothing.
    """
    model.questions.read_ahead(text)
    own: Future[Exchange] = Future()
    _waiting.put((model, text, history, own))
    with _answering:
        if not own.done():
            _answer_all()
    return own.result()


def _answer_all() -> None:
    turns = [_waiting.get() for _ in range(_waiting.qsize())]
    rushed = _rush.is_on_after(len(turns), time.monotonic())
    for model in {id(turn[0]): turn[0] for turn in turns}.values():
        _, texts, histories, futures = zip(*(turn for turn in turns if turn[0] is model), strict=True)
        used = replace(model, questions=model.questions.without_second) if rushed else model
        try:
            chats = used.answer_dialogues([[text] for text in texts], histories)
            for future, (exchange,) in zip(futures, chats, strict=True):
                future.set_result(exchange)
        except Exception as error:
            for future in futures:
                future.set_exception(error)
