"""The weights that all patients share: a small network that scores each line of a shortlist, and three acts."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass, fields
from functools import cache
from importlib.resources import files

import numpy as np

from ranking.loglinear import Floats

ACTS = ("deny", "acknowledge", "not-sure")
"""What may be done in place of saying a line. Their scores follow those of the lines."""


@dataclass(frozen=True, eq=False)
class Layers:
    """A linear model, plus one hidden layer of rectified units."""

    direct: Floats
    hidden: Floats
    bias: Floats
    output: Floats

    def scores(self, rows: Floats) -> Floats:
        return rows @ self.direct + np.maximum(rows @ self.hidden + self.bias, 0) @ self.output

    def slopes(self, row: Floats) -> Floats:
        """How the first score changes with each feature, at this row."""
        return self.direct[:, 0] + self.hidden @ ((row @ self.hidden + self.bias > 0) * self.output[:, 0])


@dataclass(frozen=True, eq=False)
class Network:
    lines: Layers
    acts: Layers

    def chances(self, of_lines: Floats, of_ask: Floats) -> tuple[Floats, Floats]:
        """The chance that each line and act is the one wanted, and the risk that each line would be a wrong reply.

        A line may be unwanted and still do no harm, as the dose is when the drug is asked for.
        """
        line_rows, act_row = inputs(of_lines, of_ask)
        wanted, harmless = self.lines.scores(line_rows).T
        scores = np.concatenate([wanted, self.acts.scores(act_row)])
        shares = np.exp(scores - scores.max())
        return shares / shares.sum(), (1 - np.tanh(harmless / 2)) / 2

    def to_arrays(self) -> dict[str, Floats]:
        parts = {"lines": self.lines, "acts": self.acts}
        return {
            f"{name}.{each.name}": getattr(part, each.name) for name, part in parts.items() for each in fields(part)
        }

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, Floats]) -> "Network":
        def layers(name: str) -> Layers:
            return Layers(*(arrays[f"{name}.{each.name}"].astype(np.float32) for each in fields(Layers)))

        return cls(layers("lines"), layers("acts"))


def inputs(of_lines: Floats, of_ask: Floats) -> tuple[Floats, Floats]:
    """Every score sees the ask's features, and the most that any line has of each. Acts see the first line too."""
    ask = np.concatenate([of_lines.max(axis=-2), of_ask, np.ones_like(of_ask[..., :1])], axis=-1)
    beside = np.broadcast_to(ask[..., None, :], (*of_lines.shape[:-1], ask.shape[-1]))
    return (
        np.concatenate([of_lines, beside], axis=-1),
        np.concatenate([of_lines[..., 0, :], ask], axis=-1),
    )


def weights_file(*, encoder: bool) -> str:
    return "weights.npz" if encoder else "weights-no-encoder.npz"


@cache
def weights_digest() -> str:
    data = [(files("ranking.interview") / weights_file(encoder=each)).read_bytes() for each in (True, False)]
    return hashlib.sha256(b"".join(data)).hexdigest()


@cache
def shipped_network(*, encoder: bool) -> Network:
    """Fitted by `benchmarks.fit_shared_weights` on the interviews of Fareez and others (2022) and of PriMock57
    (Papadopoulos Korfiatis and others, 2022), both CC BY 4.0, and of Jin and others (2017), Apache-2.0.
    """
    with (files("ranking.interview") / weights_file(encoder=encoder)).open("rb") as file, np.load(file) as arrays:
        return Network.from_arrays(arrays)
