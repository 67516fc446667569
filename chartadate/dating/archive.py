"""A model on disk: a JSON description, and the arrays that it points to."""

import json
from dataclasses import fields
from importlib import import_module
from pathlib import Path
from typing import Any

import numpy as np

from chartadate.errors import ChartadateError

FORMAT = 1
# A description can name only these records, so loading one runs nobody else's code.
_RECORDS = {
    "dating.experts": ["Circle", "Dated", "Expert"],
    "dating.familiarity": ["Trust"],
    "dating.frequencies": ["FrequencyReader"],
    "dating.fusion": ["LearnedFusion", "ProductFusion"],
    "dating.groups": ["Groups"],
    "dating.model": ["Model"],
    "dating.network": ["Network"],
    "dating.panels": ["Experts", "Panel"],
    "dating.pools": ["LearnedPool", "ProductPool", "Scaling"],
    "dating.readers": ["LetterformReader", "PageReader", "ScriptReader", "TextReader"],
    "dating.routing": ["Lookalikes", "OneCircle", "OtherHalf"],
    "dating.solver": ["Kernel", "PackedMatrix", "Solver"],
    "dating.spaces": ["NgramSpace", "VectorSpace"],
    "dating.timeline": ["Timeline"],
    "features.image.encoders": ["CodebookEncoder", "ScriptEncoder"],
    "features.text.ngrams": ["NgramCounts", "Ngrams"],
}
_MODULES = {name: module for module, names in _RECORDS.items() for name in names}
_ALIGNMENT = 64


def save(record: Any, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    with (folder / "arrays.bin").open("wb") as arrays:

        def describe(value: Any) -> Any:
            if isinstance(value, np.ndarray):
                start = arrays.tell() + arrays.write(bytes(-arrays.tell() % _ALIGNMENT))
                value.tofile(arrays)
                return {"array": value.dtype.str, "shape": value.shape, "start": start}
            if isinstance(value, list):
                return [describe(item) for item in value]
            if isinstance(value, dict):
                return {"items": {key: describe(item) for key, item in value.items()}}
            if (name := type(value).__name__) not in _MODULES:
                return value.item() if isinstance(value, np.generic) else value
            if hasattr(value, "to_arrays"):
                return {"encoder": name, "arrays": describe(dict(value.to_arrays()))}
            parts = {field.name: getattr(value, field.name) for field in fields(value)}
            return {"record": name, "fields": describe(parts)}

        description = {"format": FORMAT, "model": describe(record)}
    (folder / "model.json").write_text(json.dumps(description), encoding="utf-8")


def load(folder: Path) -> Any:
    """Arrays are mapped, not read."""

    def rebuild(part: Any) -> Any:
        if isinstance(part, list):
            return [rebuild(item) for item in part]
        if not isinstance(part, dict):
            return part
        if "array" in part:
            size = np.prod(part["shape"], dtype=int)
            return np.frombuffer(arrays, part["array"], size, part["start"]).reshape(part["shape"])
        if "items" in part:
            return {key: rebuild(item) for key, item in part["items"].items()}
        if "encoder" in part:
            return _class(part["encoder"]).from_arrays(rebuild(part["arrays"]))
        return _class(part["record"])(**rebuild(part["fields"]))

    try:
        description = json.loads((folder / "model.json").read_text(encoding="utf-8"))
        if description["format"] != FORMAT:
            raise ValueError("another version of chartadate made it")
        # Copy-on-write, because Numba would compile everything again for read-only arrays.
        arrays = np.memmap(folder / "arrays.bin", mode="c")
        return rebuild(description["model"])
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise ChartadateError(
            f"The model in {folder} cannot be read ({error}). Train a new one."
        ) from error


def _class(name: str) -> Any:
    return getattr(import_module(f"chartadate.{_MODULES[name]}"), name)
