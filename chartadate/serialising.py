"""Records of arrays as bytes and back: the arrays, then their JSON description. Never a pickle.

safetensors is not used because its NumPy loader copies, and a model must be mapped.
"""

import json
import math
from dataclasses import fields, is_dataclass
from pkgutil import resolve_name
from typing import IO, Any

import numpy as np

# A description can name only the dataclasses of these, so loading one runs nobody else's code.
_PACKAGES = tuple(f"chartadate.{name}." for name in ("dating", "hands", "image", "text"))
_ALIGNMENT = 64


def dump(record: Any, file: IO[bytes]) -> None:
    """Write arrays and plain values, within any lists, dicts and dataclasses."""

    def describe(value: Any) -> Any:
        if isinstance(value, np.ndarray):
            start = file.tell() + file.write(bytes(-file.tell() % _ALIGNMENT))
            file.write(value.ravel().view(np.uint8).data)
            return {"array": value.dtype.str, "shape": value.shape, "start": start}
        if isinstance(value, list | tuple):
            return [describe(item) for item in value]
        if isinstance(value, dict):
            return {"items": {key: describe(item) for key, item in value.items()}}
        if is_dataclass(value):
            parts = {field.name: getattr(value, field.name) for field in fields(value)}
            return {"record": f"{value.__module__}:{type(value).__name__}", **describe(parts)}
        return value.item() if isinstance(value, np.generic) else value

    description = json.dumps(describe(record), ensure_ascii=False).encode()
    file.write(description + len(description).to_bytes(8))


def load(content: Any) -> Any:
    """The record in a buffer, which its arrays go on sharing. Damage is a ValueError."""

    def rebuild(part: Any) -> Any:
        if isinstance(part, list):
            return [rebuild(item) for item in part]
        if not isinstance(part, dict):
            return part
        if "array" in part:
            size = math.prod(part["shape"])
            return np.frombuffer(content, part["array"], size, part["start"]).reshape(part["shape"])
        items = {key: rebuild(item) for key, item in part["items"].items()}
        return _class(part["record"])(**items) if "record" in part else items

    try:
        length = int.from_bytes(bytes(content[-8:]))
        return rebuild(json.loads(bytes(content[-8 - length : -8])))
    except (AttributeError, ImportError, KeyError, TypeError) as error:
        raise ValueError(f"damaged, or from another release: {error}") from error


def _class(name: str) -> Any:
    if name.startswith(_PACKAGES) and is_dataclass(found := resolve_name(name)):
        return found
    raise ValueError(f"{name} is not one of our records")
