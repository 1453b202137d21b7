"""Turns Python's arguments into what the command line would be given."""

import csv
import io
import json
import numbers
import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy

from evoscope import _core

StrPath = str | os.PathLike[str]


def text_of(key: str, value: Any) -> str:
    if isinstance(value, (bool, numpy.bool_)):
        return "true" if value else "false"
    if isinstance(value, (str, os.PathLike)):
        return str(os.fspath(value))
    if isinstance(value, numbers.Real):
        return str(int(float(value))) if float(value).is_integer() and abs(float(value)) < 2**53 else repr(float(value))
    if isinstance(value, (list, tuple, numpy.ndarray)):
        return ",".join(text_of(key, each) for each in value) or "none"
    if value is None:
        return "none"
    raise TypeError(f"{key} must be a number, a text, a path or a list of those, not {type(value).__name__}.")


def request_of(input: str, keys: Mapping[str, Any]) -> _core.Request:
    settings = dict(keys)
    given = {key: settings.pop(key, None) for key in ("algorithm", "config", "device", "threads", "output")}
    algorithm, config, device, threads, output = (
        "" if value is None else text_of(key, value) for key, value in given.items()
    )
    force, trust = bool(settings.pop("force", False)), bool(settings.pop("trust", False))
    if output and Path(output).suffix.lower() != ".evo":
        raise ValueError(f"{output}: its name must end in .evo. For the result alone, use run.export().")
    if output and Path(output).exists() and (not force or (Path(input).exists() and Path(output).samefile(input))):
        raise ValueError(
            f"{output}: this file exists. Use evoscope.resume to go on with it, or force=True to replace it."
        )
    if threads and not threads.isdigit():
        raise ValueError(f"threads must be a whole number, not {threads!r}.")
    texts = {key: text_of(key, value) for key, value in settings.items()}
    stop = {key: texts.pop(key) for key in list(texts) if _core.is_stop_key(key)}
    return _core.Request(input, algorithm, config, texts, stop, device or "auto", int(threads or 0), output, trust)


def require_filled(are_empty: list[bool]) -> None:
    """A file's empty rows are passed over. Here that would shift the positions that a solution gives."""
    if any(are_empty):
        raise ValueError(f"The row at position {are_empty.index(True)} is empty. Drop such rows first.")


def table_of(data: Any) -> tuple[str, dict[str, str]]:
    """A DataFrame, points or a matrix as CSV, and the settings with which that is read."""
    plain = {"decimal": "point", "separator": "comma"}
    if isinstance(data, Mapping):
        if any(isinstance(column, (Mapping, str)) for column in data.values()):
            raise ValueError("Each column of a dict must be a list or an array. For a DataFrame, give it as it is.")
        rows = list(zip(*data.values(), strict=True))
        require_filled([all(cell is None or cell == "" for cell in row) for row in rows])
        text = io.StringIO()
        csv.writer(text).writerows([list(data), *rows])
        return text.getvalue(), plain | {"header": "yes"}
    if hasattr(data, "to_csv"):
        require_filled((data.isna() | data.eq("")).all(axis="columns").tolist())
        if len(data) == len(data.columns) > 2 and set(data.index) == set(data.columns):
            return data[list(data.index)].to_csv(), plain | {"header": "yes", "table": "matrix"}
        has_names = data.index.dtype.kind not in "iu"
        return data.to_csv(index=has_names, index_label=data.index.name or "name"), plain | {"header": "yes"}
    array = numpy.ma.asarray(data, dtype=float).filled(numpy.nan)
    if array.ndim != 2 or array.shape[1] not in (2, len(array)):
        raise ValueError(
            f"Give points of shape (n, 2), a matrix of shape (n, n) or a DataFrame, not the shape {array.shape}."
        )
    lines = "".join(",".join(map(repr, row)) + "\n" for row in array.tolist())
    if array.shape[1] == 2:
        return "x,y\n" + lines, plain | {"header": "yes"}
    return lines, plain | {"header": "no", "table": "matrix"}


def names_of(key: str, names: Any) -> str:
    if isinstance(names, str) or any(not isinstance(name, str) or "," in name for name in names):
        raise ValueError(f"{key} must be a list of names without commas, not {names!r}.")
    return ",".join(names)


def variables_of(bounds: Any, key: str = "bounds", prefix: str = "x") -> str:
    """From (low, high) or (low, high, "log" or "int") for each variable: in a list, or by name in a dict."""
    named = (
        bounds.items()
        if isinstance(bounds, Mapping)
        else ((f"{prefix}{number}", each) for number, each in enumerate(bounds, 1))
    )
    entries = []
    for name, limits in named:
        if isinstance(limits, str) or not hasattr(limits, "__len__") or len(limits) not in (2, 3):
            raise ValueError(
                f"{key} needs (low, high) for each {'variable' if key == 'bounds' else 'one'}, and {name} has {limits!r}."
            )
        if set(str(name)) & set(",=:"):
            raise ValueError(f"A name in {key} cannot hold a comma, a colon or an equals sign, as {name!r} does.")
        entries.append(f"{name}=" + ":".join(text_of(key, each) for each in limits))
    return ",".join(entries)


def task_outline(inputs: list[str], outputs: list[str], **more: Any) -> str:
    facts = {"summary": "", "algorithm": "", "settings": "", "steps": 1, "episodes": 1, "cases": 0, "test_episodes": 1}
    names = {"inputs": ",".join(inputs), "outputs": ",".join(outputs)}
    return json.dumps(facts | names | {"solved": None, "judge": False} | more)
