"""Frozen dataclasses to JSON and arrays, and back, under names that a schema gives them. There is no pickle."""

from collections.abc import Mapping, Sequence
from dataclasses import fields, is_dataclass
from itertools import repeat
from typing import Any

import numpy as np
from scipy.sparse import csr_array

Arrays = dict[str, np.ndarray]
UNSAVED = {"saved": False}
"""The metadata of a field that is left out, and gets its default when read back."""


class Outdated(ValueError):
    """What was saved was made by another method than today's, and must be trained again."""


class Part:
    """How one dataclass is stored. The names are the file's: renaming a class or a field in the code changes none.

    `stored` lists the entries, with spaces between. One that is held in a field of another name is `entry=field`.
    `labels` names the elements of an entry that is a vector, so that their order in the code does not matter.
    """

    def __init__(self, name: str, kind: type, stored: str, labels: Mapping[str, Sequence[str]] | None = None) -> None:
        self.name, self.kind, self.labels = name, kind, labels or {}
        self.fields = {entry.partition("=")[0]: entry.rpartition("=")[2] for entry in stored.split()}
        # Left out of the file when they are empty, since most turns have nothing but a text and a question.
        self.empty = {field.name: field.default for field in fields(kind) if field.default in (None, False, "", ())}
        if differing := set(self.fields.values()) ^ {field.name for field in fields(kind) if field.metadata != UNSAVED}:
            raise TypeError(f"The part “{name}” and the class {kind.__name__} differ in {sorted(differing)}.")


class Schema:
    """Nothing but its parts can be saved, or built from a file."""

    def __init__(self, *parts: Part) -> None:
        self._by_name = {part.name: part for part in parts}
        self._by_kind = {part.kind: part for part in parts}

    @property
    def layout(self) -> dict[str, Any]:
        """Each part's entries, with their labels. It is equal for two schemas that store the same."""
        return {
            name: {entry: sorted(part.labels.get(entry, ())) for entry in part.fields}
            for name, part in self._by_name.items()
        }

    def pack(self, value: Any) -> tuple[Any, Arrays]:
        arrays: Arrays = {}
        return self._describe(value, "", arrays), arrays

    def unpack(self, saved: Any, arrays: Mapping[str, np.ndarray]) -> Any:
        """The inverse of `pack`. An entry that was left out, or added to its part since, gets its field's default."""
        if isinstance(saved, list):
            return tuple([each if isinstance(each, (str, int)) else self.unpack(each, arrays) for each in saved])
        if not isinstance(saved, dict):
            return saved
        if "part" in saved:
            return self._build(self._by_name[saved["part"]], saved, arrays)
        if "array" in saved:
            return arrays[saved["array"]]
        if "sparse" in saved:
            matrix = csr_array(self.unpack(saved["sparse"], arrays), shape=tuple(saved["shape"]))
            # scipy trusts the indexes, and would read past its arrays on a damaged file.
            matrix.check_format()
            return matrix
        return dict(zip(self.unpack(saved["keys"], arrays), self.unpack(saved["values"], arrays), strict=True))

    def _build(self, part: Part, saved: Mapping[str, Any], arrays: Mapping[str, np.ndarray]) -> Any:
        values = {}
        for entry in saved.keys() - {"part"}:
            if entry in part.labels:
                values[part.fields[entry]] = np.array([saved[entry][label] for label in part.labels[entry]])
            else:
                values[part.fields[entry]] = self.unpack(saved[entry], arrays)
        return part.kind(**values)

    def _describe(self, value: Any, path: str, arrays: Arrays) -> Any:
        if value is None or isinstance(value, (str, int, float)):
            return value
        if isinstance(value, tuple) and all(map(isinstance, value, repeat((str, int)))):
            return list(value)
        if isinstance(value, np.ndarray):
            name = path.removeprefix("/")
            arrays[name] = value
            return {"array": name}
        if isinstance(value, csr_array):
            cells = self._describe((value.data, value.indices, value.indptr), path, arrays)
            return {"sparse": cells, "shape": list(map(int, value.shape))}
        if is_dataclass(value):
            part = self._by_kind[type(value)]
            saved: dict[str, Any] = {"part": part.name}
            for entry, field in part.fields.items():
                held = getattr(value, field)
                if entry in part.labels:
                    saved[entry] = dict(zip(part.labels[entry], held.tolist(), strict=True))
                elif field not in part.empty or held is not part.empty[field]:
                    saved[entry] = self._describe(held, f"{path}/{entry}", arrays)
            return saved
        if isinstance(value, Mapping):
            keys, values = (self._describe(tuple(each), path, arrays) for each in (value, value.values()))
            return {"keys": keys, "values": values}
        return [self._describe(each, f"{path}/{place}", arrays) for place, each in enumerate(value)]
