"""Sentence vectors from a transformer, run by onnxruntime."""

import shutil
import threading
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from cachetools import LRUCache
from numpy.typing import NDArray

from ranking.encoder_files import MAX_TOKENS, TOKENIZER, EncoderFiles, EncoderUnavailable, find_files, network_file
from ranking.threads import in_parallel

Vectors = NDArray[np.float32]

DEFAULT_ENCODER = "Xenova/all-MiniLM-L6-v2"
DEFAULT_SECOND_ENCODER = "sentence-transformers/all-mpnet-base-v2"
CACHED_VECTORS = 10_000
BATCH_TOKENS = 128
FEW_TEXTS = 24
"""One turn has fewer to encode, and so takes no core from the turns of others."""

# One lock for each name, so that a long download holds up only those who need it.
_loading: defaultdict[str, threading.Lock] = defaultdict(threading.Lock)
# By digest, so that files that were replaced get a network of their own, with none of the old vectors.
_networks: dict[str, "Network"] = {}


@dataclass(frozen=True, slots=True)
class EncoderIdentity:
    name: str
    revision: str
    """The hub's commit, or nothing for a folder. It says where to find the files again."""
    digest: str
    """Of the files. Vectors can be compared only if this is the same."""


class Network:
    """One transformer, with the vectors of the texts that it read last. Safe to share between threads."""

    def __init__(self, name: str, files: EncoderFiles) -> None:
        self._name, self.files = name, files
        self._network_file = network_file(name, files)
        self._runtime: tuple[Any, Any, list[str]] | None = None
        self._recent: LRUCache[str, Vectors] = LRUCache(CACHED_VECTORS)
        self._lock = threading.Lock()

    def encode(self, texts: Sequence[str], progress: Callable[[float], None] | None) -> Vectors:
        with self._lock:
            vectors = {text: self._recent[text] for text in texts if text in self._recent}
        batches = self._batches([text for text in dict.fromkeys(texts) if text not in vectors])
        run_all: Any = map if sum(map(len, batches)) < FEW_TEXTS else in_parallel
        for done, encoded in enumerate(run_all(self._run, batches), start=1):
            with self._lock:
                self._recent.update(encoded)
            vectors |= encoded
            if progress:
                progress(done / len(batches))
        return np.stack([vectors[text] for text in texts])

    @property
    def is_running(self) -> bool:
        return self._runtime is not None

    def _batches(self, texts: Sequence[str]) -> list[dict[str, list[int]]]:
        """Each holds texts of one length, with their tokens."""
        by_length = defaultdict(list)
        for text in texts:
            tokens = self._started()[1].encode(text).ids
            by_length[len(tokens)].append((text, tokens))
        batches = []
        for length, alike in sorted(by_length.items(), reverse=True):
            # Other 8-bit networks set their scales anew for each call, so there a text must be alone in its call.
            size = max(BATCH_TOKENS // length, 1) if self.files.needs_converting else 1
            batches += [dict(alike[start : start + size]) for start in range(0, len(alike), size)]
        return batches

    def _run(self, batch: dict[str, list[int]]) -> dict[str, Vectors]:
        session, _, input_names = self._started()
        tokens = np.array(list(batch.values()), dtype=np.int64)
        inputs = {"input_ids": tokens, "attention_mask": np.ones_like(tokens), "token_type_ids": np.zeros_like(tokens)}
        try:
            outputs = session.run(None, {name: inputs[name] for name in input_names})[0]
        except Exception as error:  # onnxruntime has no narrower base class.
            raise EncoderUnavailable(f"The network of the sentence encoder {self._name} cannot be run.") from error
        means = (each.mean(axis=0, dtype=np.float32) for each in outputs)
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

        # In case the program imported it before this package could switch that off.
        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        options.log_severity_level = 3
        try:
            session = onnxruntime.InferenceSession(self._network_file, options, providers=["CPUExecutionProvider"])
            tokenizer = Tokenizer.from_file(str(self.files.folder / TOKENIZER))
        except Exception as error:  # Neither library has a narrower base class.
            raise EncoderUnavailable(f"The files of the sentence encoder {self._name} cannot be read.") from error
        self.files.check_untouched()
        tokenizer.padding = None
        tokenizer.truncation = Truncation(max_length=MAX_TOKENS)
        return session, tokenizer.compile(), [each.name for each in session.get_inputs()]


@dataclass(frozen=True, eq=False)
class Encoder:
    """Turns texts into unit vectors. Safe to share between threads; get one from `load_encoder`."""

    identity: EncoderIdentity
    network: Network
    second: str | None = None
    """The name of a slower, better encoder, for a character with few examples. It is fetched only for such a one."""

    @property
    def name(self) -> str:
        return self.identity.name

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
    return _load(name, None, second)


def load_same_encoder(identity: EncoderIdentity) -> Encoder:
    """The very encoder that a model was trained with, or `EncoderUnavailable`."""
    if (network := _networks.get(identity.digest)) and network.is_running:
        return Encoder(identity, network)
    encoder = load_encoder(identity.name)
    if encoder.identity.digest != identity.digest and identity.revision:
        with suppress(EncoderUnavailable):
            encoder = _load(identity.name, identity.revision, None)
    if encoder.identity.digest != identity.digest:
        raise EncoderUnavailable(
            f"The files of the sentence encoder {identity.name} are not those that this model was trained with. "
            "Train it again, or put the earlier files back."
        )
    return encoder


def fetch_encoders(
    names: Iterable[str] = (DEFAULT_ENCODER, DEFAULT_SECOND_ENCODER), into: Path | None = None
) -> list[EncoderIdentity]:
    """Download, convert and try each encoder now, so that nothing needs the network later.

    `into` is a folder that gets a copy of the hub's files, and can then stand in for the hub on any computer.
    """
    encoders = [load_encoder(name) for name in names]
    for encoder in encoders:
        encoder.encode(["hello"])
        if into and not Path(encoder.name).is_absolute():
            _copy(find_files(encoder.name), into / encoder.name)
    return [encoder.identity for encoder in encoders]


def _copy(files: EncoderFiles, folder: Path) -> None:
    for name in files.names if files.folder.resolve() != folder.resolve() else ():
        unfinished = folder / f"{name}.part"
        unfinished.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(files.folder / name, unfinished)
        unfinished.replace(folder / name)


def _load(name: str, revision: str | None, second: str | None) -> Encoder:
    with _loading[name]:
        files = find_files(name, revision)
        network = _networks.get(files.digest)
        # One that has not started has still to read its files, which may have gone since.
        if network is None or not (network.is_running or network.files == files):
            network = _networks[files.digest] = Network(name, files)
        return Encoder(EncoderIdentity(name, files.revision, files.digest), network, second)
