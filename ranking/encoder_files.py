"""Finds an encoder's network and tokenizer, in a folder or on the Hugging Face hub, and says exactly what they are."""

import hashlib
import json
import os
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path

NETWORKS = ("onnx/model_quantized.onnx", "model_quantized.onnx", "onnx/model.onnx", "model.onnx")
WEIGHTS, CONFIG, TOKENIZER = "model.safetensors", "config.json", "tokenizer.json"
MAX_TOKENS = 128
CONVERSION = 1
"""Raise it when `build_network` changes, so that networks on disk, and models, are built again."""
MODELS_FOLDER = "BEDSIDE_MODELS"
"""The environment variable that names a folder to stand in for the hub."""
HUB_PATIENCE_SECONDS = 10

Stamp = tuple[int, int, int, int]


class EncoderUnavailable(Exception):
    """The sentence encoder could not be downloaded or read, or is not the one that a model was trained with."""


@dataclass(frozen=True, slots=True)
class EncoderFiles:
    """An encoder's files as they were when found. It is equal to another only while none of them has been touched."""

    folder: Path
    names: tuple[str, ...]
    """The tokenizer, then either a network or the weights and their configuration."""
    stamps: tuple[Stamp, ...]
    revision: str
    """The hub's commit, or nothing for a folder."""

    @classmethod
    def of(cls, folder: Path, *names: str, revision: str = "") -> "EncoderFiles":
        stats = [(folder / name).stat() for name in names]
        stamps = tuple((each.st_ino, each.st_size, each.st_mtime_ns, each.st_ctime_ns) for each in stats)
        return cls(folder, names, stamps, revision)

    @property
    def needs_converting(self) -> bool:
        return WEIGHTS in self.names

    @property
    def digest(self) -> str:
        """A SHA-256 of the contents of all the files, wherever they lie."""
        return _digest(self)

    def check_untouched(self) -> None:
        """Call it after reading the files, to know that what was read is what `digest` describes."""
        with suppress(OSError):
            if self == EncoderFiles.of(self.folder, *self.names, revision=self.revision):
                return
        raise EncoderUnavailable(f"The sentence encoder in {self.folder} was replaced while in use. Try again.")


@cache
def _digest(files: EncoderFiles) -> str:
    whole = hashlib.sha256()
    try:
        for name in files.names:
            with (files.folder / name).open("rb") as file:
                whole.update(hashlib.file_digest(file, "sha256").digest())
    except OSError as error:
        raise EncoderUnavailable(f"The files of the sentence encoder in {files.folder} cannot be read.") from error
    files.check_untouched()
    return whole.hexdigest()


def find_files(name: str, revision: str | None = None) -> EncoderFiles:
    """`name` is a folder, or a name on the hub. With a folder standing in for the hub, no connection is ever made."""
    if Path(name).is_dir():
        return files_in_folder(Path(name))
    if not (stand_in := os.environ.get(MODELS_FOLDER)):
        return files_from_hub(name, revision)
    if not (folder := Path(stand_in).expanduser() / name).is_dir():
        raise EncoderUnavailable(
            f"The sentence encoder {name} is not in {stand_in}, the folder that {MODELS_FOLDER} names. "
            "Fetch it into that folder on a computer that is online."
        )
    return files_in_folder(folder)


def files_in_folder(folder: Path) -> EncoderFiles:
    for names in (*((TOKENIZER, network) for network in NETWORKS), (TOKENIZER, WEIGHTS, CONFIG)):
        if all((folder / name).is_file() for name in names):
            return EncoderFiles.of(folder, *names)
    raise EncoderUnavailable(
        f"{folder} holds no sentence encoder. It needs {TOKENIZER}, and either model.onnx or {WEIGHTS} and {CONFIG}."
    )


def files_from_hub(name: str, revision: str | None = None) -> EncoderFiles:
    """Downloaded once, all from one commit. Afterwards, no connection is made."""
    from huggingface_hub import get_hf_file_metadata, hf_hub_download, hf_hub_url, try_to_load_from_cache
    from huggingface_hub.errors import EntryNotFoundError

    def cached(file: str, commit: str | None) -> Path | None:
        path = try_to_load_from_cache(name, file, revision=commit)
        return Path(path) if isinstance(path, str) else None

    def fetch(file: str, commit: str | None) -> Path:
        if path := cached(file, commit):
            return path
        # Offline, this fails at once, where the download would retry for half a minute.
        get_hf_file_metadata(hf_hub_url(name, file, revision=commit), timeout=HUB_PATIENCE_SECONDS)
        return Path(hf_hub_download(name, file, revision=commit))

    try:
        snapshot = fetch(TOKENIZER, revision).parent
        commit = snapshot.name
        if cached(NETWORKS[0], commit) or not cached(WEIGHTS, commit):
            with suppress(EntryNotFoundError):
                fetch(NETWORKS[0], commit)
                return EncoderFiles.of(snapshot, TOKENIZER, NETWORKS[0], revision=commit)
        fetch(CONFIG, commit)
        fetch(WEIGHTS, commit)
        return EncoderFiles.of(snapshot, TOKENIZER, WEIGHTS, CONFIG, revision=commit)
    except Exception as error:  # The hub's client lets its HTTP library's own errors through.
        raise EncoderUnavailable(
            f"The sentence encoder {name} is not a folder on this computer, and could not be downloaded. "
            "Check the connection, or name a folder that holds it."
        ) from error


def network_file(name: str, files: EncoderFiles) -> Path:
    """The ONNX network. Weights are converted to one once, and it is kept under their digest."""
    if not files.needs_converting:
        return files.folder / files.names[1]
    from filelock import FileLock
    from huggingface_hub import cached_assets_path

    try:
        network = cached_assets_path("bedside") / f"{files.digest}-{CONVERSION}-{MAX_TOKENS}.onnx"
        if not network.is_file():
            with FileLock(network.with_suffix(".lock")):
                _convert(files, network)
    except Exception as error:  # Neither safetensors nor onnx has a narrower base class.
        raise EncoderUnavailable(f"The weights of the sentence encoder {name} cannot be used. {error}") from error
    return network


def _convert(files: EncoderFiles, network: Path) -> None:
    from safetensors.numpy import load_file

    from ranking.transformer import build_network

    # Another process may have built it while this one waited for the lock.
    if network.is_file():
        return
    published = load_file(files.folder / WEIGHTS)
    weights = {name: array.astype("float32", copy=False) for name, array in published.items()}
    unfinished = network.with_suffix(".part")
    unfinished.write_bytes(build_network(json.loads((files.folder / CONFIG).read_bytes()), weights, MAX_TOKENS))
    files.check_untouched()
    unfinished.replace(network)
