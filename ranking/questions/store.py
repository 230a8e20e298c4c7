"""The vectors that a model keeps, so that a retrain encodes only what is new."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from ranking.encoder import Encoder, EncoderIdentity, Vectors, load_same_encoder
from ranking.features.terms import letter_vectors


@dataclass(frozen=True, eq=False)
class VectorStore:
    encoder: EncoderIdentity | None
    strings: tuple[str, ...]
    vectors: NDArray[np.float16]

    @classmethod
    def fill(
        cls,
        strings: Sequence[str],
        encoder: Encoder | None,
        previous: "VectorStore | None",
        progress: Callable[[float], None],
    ) -> "VectorStore":
        identity, distinct = encoder.identity if encoder else None, tuple(dict.fromkeys(strings))
        encode = (lambda texts: encoder.encode(texts, progress)) if encoder else letter_vectors
        if previous is None or _digest(previous.encoder) != _digest(identity):
            return cls(identity, distinct, encode(distinct).astype(np.float16))
        return cls(identity, distinct, previous._rounded(distinct, encode))

    def or_larger(self, other: "VectorStore") -> "VectorStore":
        """Whichever holds more, if both are of one encoder. A store only saves encoding, so either will do."""
        is_alike = _digest(other.encoder) == _digest(self.encoder)
        return other if is_alike and len(other.strings) > len(self.strings) else self

    def look_up(self, strings: Sequence[str]) -> Vectors:
        return self._rounded(strings, self._encode).astype(np.float32)

    def _rounded(self, strings: Sequence[str], encode: Callable[[Sequence[str]], Vectors]) -> NDArray[np.float16]:
        places = [self._places.get(string, -1) for string in strings]
        vectors = self.vectors[places]
        if new := [row for row, place in enumerate(places) if place < 0]:
            # Stored and new vectors are rounded alike, so it makes no difference which a string is.
            vectors[new] = encode([strings[row] for row in new])
        return vectors

    def _encode(self, strings: Sequence[str]) -> Vectors:
        return load_same_encoder(self.encoder).encode(strings) if self.encoder else letter_vectors(strings)

    @cached_property
    def _places(self) -> dict[str, int]:
        return {string: place for place, string in enumerate(self.strings)}


def _digest(encoder: EncoderIdentity | None) -> str | None:
    return encoder.digest if encoder else None
