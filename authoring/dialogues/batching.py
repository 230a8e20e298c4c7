"""Answers turns that arrive together as one batch, which takes little longer than one turn alone."""

import threading
from collections.abc import Sequence
from concurrent.futures import Future
from queue import SimpleQueue

import ranking
from ranking import Exchange

_waiting: "SimpleQueue[tuple[ranking.Model, str, Sequence[Exchange], Future[Exchange]]]" = SimpleQueue()
_answering = threading.Lock()


def answer(model: "ranking.Model", text: str, history: Sequence[Exchange]) -> Exchange:
    """As `model.answer`. Whichever thread gets its turn answers for all that wait, so a lone turn waits for nothing."""
    model.questions.read_ahead(text)
    own: Future[Exchange] = Future()
    _waiting.put((model, text, history, own))
    with _answering:
        if not own.done():
            _answer_all()
    return own.result()


def _answer_all() -> None:
    turns = [_waiting.get() for _ in range(_waiting.qsize())]
    for model in {id(turn[0]): turn[0] for turn in turns}.values():
        _, texts, histories, futures = zip(*(turn for turn in turns if turn[0] is model), strict=True)
        try:
            for future, (exchange,) in zip(
                futures, model.answer_dialogues([[t] for t in texts], histories), strict=True
            ):
                future.set_result(exchange)
        except Exception as error:
            for future in futures:
                future.set_exception(error)
