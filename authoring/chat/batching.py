"""Answers turns that arrive together as one batch, which takes little longer than one turn alone."""

import threading
from collections.abc import Sequence
from concurrent.futures import Future
from queue import SimpleQueue
from weakref import WeakValueDictionary

import ranking
from ranking import Exchange


class ModelQueue:
    """The turns that wait for one model. A slow character keeps no other waiting."""

    def __init__(self, model: "ranking.Model") -> None:
        self._model = model
        self._waiting: SimpleQueue[tuple[str, Sequence[Exchange], Future[Exchange]]] = SimpleQueue()
        self._answering = threading.Lock()

    def answer(self, text: str, history: Sequence[Exchange]) -> Exchange:
        """Whichever thread comes first answers for all that wait, so a lone turn waits for nothing."""
        reply: Future[Exchange] = Future()
        self._waiting.put((text, history, reply))
        with self._answering:
            if not reply.done():
                self._answer_all()
        return reply.result()

    def _answer_all(self) -> None:
        texts, histories, replies = zip(*(self._waiting.get() for _ in range(self._waiting.qsize())), strict=True)
        try:
            chats = self._model.answer_dialogues([[text] for text in texts], histories)
        except Exception as error:
            for reply in replies:
                reply.set_exception(error)
        else:
            for reply, (exchange,) in zip(replies, chats, strict=True):
                reply.set_result(exchange)


# A queue lasts only while a turn is in it, so it never keeps a model in memory.
_queues: WeakValueDictionary[int, ModelQueue] = WeakValueDictionary()
_finding = threading.Lock()


def answer(model: "ranking.Model", text: str, history: Sequence[Exchange]) -> Exchange:
    """As `model.answer`."""
    with _finding:
        queue = _queues.setdefault(id(model), ModelQueue(model))
    return queue.answer(text, history)
