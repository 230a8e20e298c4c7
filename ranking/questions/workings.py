"""What a training leaves for the next. Answering needs none of it, so it is no part of a model's file."""

from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from safetensors import SafetensorError
from safetensors.numpy import load_file, save

from ranking.questions.inverse import Inverted


@dataclass(frozen=True)
class Workings:
    """The inverted kernel matrix of each encoder. Equal to another only if it holds the very same ones."""

    first: Inverted | None = None
    second: Inverted | None = None

    def to_bytes(self) -> bytes:
        """They hold no text, but could confirm a guess at one. Keep them as private as the dialogues."""
        parts = {name: part for name, part in vars(self).items() if part}
        return save({f"{name}.{key}": array for name, part in parts.items() for key, array in vars(part).items()})

    @classmethod
    def read(cls, path: Path) -> "Workings":
        """From a file of `to_bytes`. Empty if that is missing or damaged, which only costs time."""
        with suppress(OSError, SafetensorError, KeyError):
            arrays = load_file(path)
            names = {key.partition(".")[0] for key in arrays} & {"first", "second"}
            return cls(**{name: Inverted(arrays[f"{name}.digests"], arrays[f"{name}.matrix"]) for name in names})
        return cls()
