"""Frozen dataclasses to JSON and arrays, and back, with no pickle."""

from collections.abc import Iterable, Mapping
from dataclasses import fields, is_dataclass
from typing import Any

import numpy as np
from scipy.sparse import csr_array


def pack(value: Any) -> tuple[dict[str, Any], dict[str, np.ndarray]]:
    arrays: dict[str, np.ndarray] = {}

    def describe(part: Any) -> Any:
        if isinstance(part, np.ndarray):
            name = str(len(arrays))
            arrays[name] = part
            return {"array": name}
        if isinstance(part, csr_array):
            return {"sparse": describe((part.data, part.indices, part.indptr)), "shape": list(map(int, part.shape))}
        if is_dataclass(part):
            own = {field.name: describe(getattr(part, field.name)) for field in fields(part)}
            return {"class": type(part).__name__, "fields": own}
        if isinstance(part, Mapping):
            return {"keys": list(part), "values": describe(tuple(part.values()))}
        return [describe(each) for each in part] if isinstance(part, tuple) else part

    return describe(value), arrays


def unpack(meta: Mapping[str, Any], arrays: Mapping[str, np.ndarray], classes: Iterable[type]) -> Any:
    """The inverse of `pack`. Nothing but the named `classes` can be built."""
    allowed = {each.__name__: each for each in classes}

    def build(part: Any) -> Any:
        if isinstance(part, list):
            return tuple([each if isinstance(each, str | int) else build(each) for each in part])
        if not isinstance(part, dict):
            return part
        if "array" in part:
            return arrays[part["array"]]
        if "sparse" in part:
            matrix = csr_array(build(part["sparse"]), shape=tuple(part["shape"]))
            # scipy trusts the indexes, and would read past its arrays on a damaged file.
            matrix.check_format()
            return matrix
        if "keys" in part:
            return dict(zip(part["keys"], build(part["values"]), strict=True))
        return allowed[part["class"]](**{name: build(field) for name, field in part["fields"].items()})

    return build(dict(meta))
