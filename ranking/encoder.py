"""Sentence vectors from a small transformer, run by onnxruntime."""

import os
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

Vectors = NDArray[np.float32]

DEFAULT_ENCODER = "Xenova/all-MiniLM-L6-v2"
NETWORK_FILES = ("onnx/model_quantized.onnx", "model_quantized.onnx", "onnx/model.onnx", "model.onnx")
TOKENIZER_FILE = "tokenizer.json"
MAX_TOKENS = 128
CACHED_VECTORS = 10_000
CHUNK = 128

_loaded: dict[str, "Encoder"] = {}
_loading = threading.Lock()


class EncoderUnavailable(Exception):
    """The sentence encoder could not be downloaded or read."""


class Encoder:
    """Turns texts into unit vectors. Safe to share between threads; get one from `load_encoder`."""

    def __init__(self, name: str, network: Path, tokenizer: Path) -> None:
        self.name = name
        self._files = network, tokenizer
        self._runtime: tuple[Any, Any, list[str]] | None = None
        self._starting = threading.Lock()
        self._vector = lru_cache(CACHED_VECTORS)(self._run)

    def encode(self, texts: Sequence[str], progress: Callable[[float], None] | None = None) -> Vectors:
        """One row for each text, whatever else is in the batch."""
        if len(texts) < 8:
            return np.stack([self._vector(text) for text in texts]) if texts else self.encode([""])[:0]
        rows: list[Vectors] = []
        with ThreadPoolExecutor(min(os.cpu_count() or 1, 8)) as pool:
            for start in range(0, len(texts), CHUNK):
                rows += pool.map(self._vector, texts[start : start + CHUNK])
                if progress:
                    progress(len(rows) / len(texts))
        return np.stack(rows)

    def _run(self, text: str) -> Vectors:
        # An int8 network sets its scales anew for each call, so a text must be alone in its call.
        session, tokenizer, input_names = self._started()
        tokens = np.array([tokenizer.encode(text).ids], dtype=np.int64)
        inputs = {"input_ids": tokens, "attention_mask": np.ones_like(tokens), "token_type_ids": np.zeros_like(tokens)}
        mean = session.run(None, {name: inputs[name] for name in input_names})[0][0].mean(axis=0)
        return (mean / np.linalg.norm(mean)).astype(np.float32)

    def _started(self) -> tuple[Any, Any, list[str]]:
        with self._starting:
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
            session = onnxruntime.InferenceSession(self._files[0], options, providers=["CPUExecutionProvider"])
            tokenizer = Tokenizer.from_file(str(self._files[1]))
        except Exception as error:  # Neither library has a narrower base class.
            raise EncoderUnavailable(f"The files of the sentence encoder {self.name} cannot be read.") from error
        tokenizer.padding = None
        tokenizer.truncation = Truncation(max_length=MAX_TOKENS)
        return session, tokenizer.compile(), [each.name for each in session.get_inputs()]


def load_encoder(name: str | None = None) -> Encoder:
    """The encoder in the folder `name`, or of that name on the Hugging Face hub, which is downloaded once."""
    name = name or DEFAULT_ENCODER
    folder = Path(name).expanduser()
    if folder.is_dir():
        name = str(folder.resolve())
    with _loading:
        if name not in _loaded:
            _loaded[name] = _from_folder(Path(name)) if folder.is_dir() else _from_hub(name)
        return _loaded[name]


def _from_folder(folder: Path) -> Encoder:
    networks = [folder / file for file in NETWORK_FILES if (folder / file).is_file()]
    if not networks or not (folder / TOKENIZER_FILE).is_file():
        raise EncoderUnavailable(f"{folder} holds no sentence encoder. It needs model.onnx and {TOKENIZER_FILE}.")
    return Encoder(str(folder), networks[0], folder / TOKENIZER_FILE)


def _from_hub(name: str) -> Encoder:
    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    def fetch(file: str) -> Path:
        cached = try_to_load_from_cache(name, file)
        return Path(cached if isinstance(cached, str) else hf_hub_download(name, file))

    try:
        return Encoder(name, fetch(NETWORK_FILES[0]), fetch(TOKENIZER_FILE))
    except Exception as error:  # The hub's client lets its HTTP library's own errors through.
        raise EncoderUnavailable(
            f"The sentence encoder {name} is not a folder on this computer, and could not be downloaded. "
            "Check the connection, or name a folder that holds it."
        ) from error
