"""Sentence vectors from a transformer, run by onnxruntime."""

import os
import threading
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from cachetools import LRUCache
from numpy.typing import NDArray

from ranking.encoder_files import MAX_TOKENS, EncoderFiles, EncoderUnavailable, files_from_hub, files_in_folder

Vectors = NDArray[np.float32]

DEFAULT_ENCODER = "Xenova/all-MiniLM-L6-v2"
DEFAULT_SECOND_ENCODER = "sentence-transformers/all-mpnet-base-v2"
CACHED_VECTORS = 10_000
BATCH_TOKENS = 128
FEW_TEXTS = 8

# One lock for each name, so that a long download holds up only those who need it.
_loading: defaultdict[str, threading.Lock] = defaultdict(threading.Lock)


class Network:
    """One transformer, with the vectors of the texts that it read last. Safe to share between threads."""

    def __init__(self, name: str, files: EncoderFiles) -> None:
        self._name, self._files = name, files
        self._runtime: tuple[Any, Any, list[str]] | None = None
        self._recent: LRUCache[str, Vectors] = LRUCache(CACHED_VECTORS)
        self._lock = threading.Lock()

    def encode(self, texts: Sequence[str], progress: Callable[[float], None] | None) -> Vectors:
        with self._lock:
            vectors = {text: self._recent[text] for text in texts if text in self._recent}
        batches = self._batches([text for text in dict.fromkeys(texts) if text not in vectors])
        for done, own in enumerate(_map(self._run, batches), start=1):
            with self._lock:
                self._recent.update(own)
            vectors |= own
            if progress:
                progress(done / len(batches))
        return np.stack([vectors[text] for text in texts])

    def _batches(self, texts: Sequence[str]) -> list[dict[str, list[int]]]:
        """Each holds texts of one length, with their tokens."""
        by_length = defaultdict(list)
        for text in texts:
            tokens = self._started()[1].encode(text).ids
            by_length[len(tokens)].append((text, tokens))
        batches = []
        for length, own in sorted(by_length.items(), reverse=True):
            # Other 8-bit networks set their scales anew for each call, so there a text must be alone in its call.
            size = max(BATCH_TOKENS // length, 1) if self._files.converted else 1
            batches += [dict(own[start : start + size]) for start in range(0, len(own), size)]
        return batches

    def _run(self, batch: dict[str, list[int]]) -> dict[str, Vectors]:
        session, _, input_names = self._started()
        tokens = np.array(list(batch.values()), dtype=np.int64)
        inputs = {"input_ids": tokens, "attention_mask": np.ones_like(tokens), "token_type_ids": np.zeros_like(tokens)}
        means = (each.mean(axis=0) for each in session.run(None, {name: inputs[name] for name in input_names})[0])
        return {text: (mean / np.linalg.norm(mean)).astype(np.float32) for text, mean in zip(batch, means, strict=True)}

    def _started(self) -> tuple[Any, Any, list[str]]:
        with self._lock:
            if self._runtime is None:
                self._runtime = self._start()
            return self._runtime

    def _start(self) -> tuple[Any, Any, list[str]]:
        # Not before first use: a session does not survive a fork.
        import onnxruntime
        from tokenizers import Tokenizer, Truncation

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        options.log_severity_level = 3
        try:
            session = onnxruntime.InferenceSession(self._files.network, options, providers=["CPUExecutionProvider"])
            tokenizer = Tokenizer.from_file(str(self._files.tokenizer))
        except Exception as error:  # Neither library has a narrower base class.
            raise EncoderUnavailable(f"The files of the sentence encoder {self._name} cannot be read.") from error
        tokenizer.padding = None
        tokenizer.truncation = Truncation(max_length=MAX_TOKENS)
        return session, tokenizer.compile(), [each.name for each in session.get_inputs()]


@dataclass(frozen=True, eq=False)
class Encoder:
    """Turns texts into unit vectors. Safe to share between threads; get one from `load_encoder`."""

    name: str
    network: Network
    second: str | None = None
    """The name of a slower, better encoder, for a character with few examples. It is fetched only for such a one."""

    def encode(self, texts: Sequence[str], progress: Callable[[float], None] | None = None) -> Vectors:
        """One row for each text, whatever else is in the batch."""
        return self.network.encode(texts or [""], progress)[: len(texts)]


def load_encoder(name: str | None = None, second: str | None = None) -> Encoder:
    """The encoder in the folder `name`, or of that name on the Hugging Face hub, which is downloaded once.

    With no `name`, it is the default encoder, and has the default `second` unless another is named.
    """
    if not name:
        name, second = DEFAULT_ENCODER, second or DEFAULT_SECOND_ENCODER
    folder = Path(name).expanduser()
    if folder.is_dir():
        name = str(folder.resolve())
    with _loading[name]:
        return Encoder(name, _network(name), second)


@cache
def _network(name: str) -> Network:
    return Network(name, files_in_folder(Path(name)) if Path(name).is_dir() else files_from_hub(name))


def _map(run: Callable[[Any], Any], batches: Sequence[Any]) -> Iterator[Any]:
    if sum(map(len, batches)) < FEW_TEXTS:
        yield from map(run, batches)
        return
    pool = ThreadPoolExecutor(min(os.cpu_count() or 1, 8))
    try:
        yield from pool.map(run, batches)
    finally:
        # A cancelled training must not wait for the rest.
        pool.shutdown(cancel_futures=True)
