"""Finds an encoder's network and tokenizer, in a folder or on the Hugging Face hub."""

import hashlib
import json
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

NETWORKS = ("onnx/model_quantized.onnx", "model_quantized.onnx", "onnx/model.onnx", "model.onnx")
WEIGHTS, CONFIG, TOKENIZER = "model.safetensors", "config.json", "tokenizer.json"
MAX_TOKENS = 128
CONVERSION = 1
"""Raise it when `build_network` changes, so that networks on disk are built again."""


class EncoderUnavailable(Exception):
    """The sentence encoder could not be downloaded or read."""


class EncoderFiles(NamedTuple):
    network: Path
    tokenizer: Path
    converted: bool = False
    """Whether `ranking.transformer` built the network."""


def files_in_folder(folder: Path) -> EncoderFiles:
    if (folder / TOKENIZER).is_file():
        for network in NETWORKS:
            if (folder / network).is_file():
                return EncoderFiles(folder / network, folder / TOKENIZER)
        if (folder / WEIGHTS).is_file() and (folder / CONFIG).is_file():
            return _converted(str(folder), folder / WEIGHTS, folder / CONFIG, folder / TOKENIZER)
    raise EncoderUnavailable(
        f"{folder} holds no sentence encoder. It needs {TOKENIZER}, and either model.onnx or {WEIGHTS} and {CONFIG}."
    )


def files_from_hub(name: str) -> EncoderFiles:
    """Downloaded once. Afterwards, no connection is made."""
    from huggingface_hub import hf_hub_download, try_to_load_from_cache
    from huggingface_hub.errors import EntryNotFoundError

    def cached(file: str) -> Path | None:
        path = try_to_load_from_cache(name, file)
        return Path(path) if isinstance(path, str) else None

    def fetch(file: str) -> Path:
        return cached(file) or Path(hf_hub_download(name, file))

    try:
        tokenizer = fetch(TOKENIZER)
        if cached(NETWORKS[0]) or not cached(WEIGHTS):
            with suppress(EntryNotFoundError):
                return EncoderFiles(fetch(NETWORKS[0]), tokenizer)
        weights, config = fetch(WEIGHTS), fetch(CONFIG)
    except Exception as error:  # The hub's client lets its HTTP library's own errors through.
        raise EncoderUnavailable(
            f"The sentence encoder {name} is not a folder on this computer, and could not be downloaded. "
            "Check the connection, or name a folder that holds it."
        ) from error
    return _converted(name, weights, config, tokenizer)


def _converted(name: str, weights: Path, config: Path, tokenizer: Path) -> EncoderFiles:
    from filelock import FileLock
    from huggingface_hub import cached_assets_path

    source = f"{CONVERSION} {weights.resolve()} {weights.stat().st_mtime_ns}"
    try:
        network = cached_assets_path("bedside") / f"{hashlib.sha256(source.encode()).hexdigest()[:20]}.onnx"
        if not network.is_file():
            with FileLock(network.with_suffix(".lock")):
                _convert(weights, config, network)
    except Exception as error:  # Neither safetensors nor onnx has a narrower base class.
        raise EncoderUnavailable(f"The weights of the sentence encoder {name} cannot be used. {error}") from error
    return EncoderFiles(network, tokenizer, converted=True)


def _convert(weights: Path, config: Path, network: Path) -> None:
    from safetensors.numpy import load_file

    from ranking.transformer import build_network

    # Another process may have built it while this one waited for the lock.
    if not network.is_file():
        unfinished = network.with_suffix(".part")
        unfinished.write_bytes(build_network(json.loads(config.read_bytes()), load_file(weights), MAX_TOKENS))
        unfinished.replace(network)
