"""The functions that start a run, and return when it has ended."""

import atexit
import json
import os
import tempfile
import threading
import time
import warnings
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import numpy
from numpy.typing import NDArray
from tqdm.auto import tqdm

from evoscope import _core, _program
from evoscope._environment import Environment
from evoscope._request import StrPath, names_of, request_of, table_of, variables_of
from evoscope._run import Run

_under_way: set[object] = set()
_exiting = threading.Event()
os.register_at_fork(after_in_child=_under_way.clear)


@atexit.register
def _save_runs_of_other_threads() -> None:
    """Python would end a daemon thread in the middle of the engine."""
    _exiting.set()
    while _under_way:
        time.sleep(0.01)


def run(input: Any, *, watch: bool = False, progress: bool = True, **keys: Any) -> Run:
    """Evolves any input of the command line, or networks for a Gymnasium vector environment.

    `keys` are the settings, the stopping rules, and algorithm, config, device, threads, output, force and trust.
    """
    if isinstance(input, (str, os.PathLike)):
        return _evolve(request_of(os.fspath(input), keys), None, watch, progress)
    if not hasattr(input, "step"):
        raise TypeError(
            f"run() takes a name, a path or a vector environment, not {type(input).__name__}. "
            "For arrays and functions there are tour(), fleet() and minimize()."
        )
    environment = Environment(input, keys.pop("episode_steps", None))
    request = request_of(environment.name.replace("/", "-"), keys)
    request.give("lent-environment", environment.outline)
    return _evolve(request, environment, watch, progress)


def tour(stops: Any, *, watch: bool = False, progress: bool = True, **keys: Any) -> Run:
    """Finds the shortest route through points of shape (n, 2), a matrix of costs, or the rows of a DataFrame."""
    if keys.get("bad_rows", "refuse") != "refuse":
        raise ValueError("bad_rows would shift the positions that a solution gives. Drop those rows yourself.")
    text, settings = table_of(stops)
    request = request_of("stops.csv", settings | keys)
    request.give("table", text)
    return _evolve(request, None, watch, progress)


def fleet(stops: Any, vehicles: Any, **keys: Any) -> Run:
    """Plans routes for `vehicles`, which is a count, a file, or a DataFrame with a row for each type."""
    if isinstance(vehicles, (int, numpy.integer, str, os.PathLike)):
        return tour(stops, vehicles=vehicles, **keys)
    with tempfile.TemporaryDirectory() as folder:  # The run keeps what it reads.
        path = Path(folder, "vehicles.csv")
        path.write_text(table_of(vehicles)[0], encoding="utf-8")
        return tour(stops, vehicles=path, **keys)


def minimize(
    function: Callable[[Any], Any],
    bounds: Any,
    *,
    vectorized: bool = False,
    objectives: Sequence[str] = (),
    descriptors: Any = (),
    constraints: Sequence[str] = (),
    watch: bool = False,
    progress: bool = True,
    **keys: Any,
) -> Run:
    """`function` takes a point and returns a number. If it is `vectorized`, it takes a row for each of many points.

    With any of the next three, it returns a row of numbers: its value or else its `objectives`, then its `descriptors`,
    and then by how much it exceeds each of its `constraints`. An objective that ends in ":max" is maximised.
    Descriptors have ranges, as `bounds` do.
    """
    variables = variables_of(bounds)
    if not variables:
        raise ValueError("bounds needs (low, high) for at least one variable.")
    name = getattr(function, "__name__", "")
    request = request_of(name if name.isidentifier() else "function", keys)
    outline = {
        "variables": variables,
        "vectorized": vectorized,
        "objectives": names_of("objectives", objectives),
        "descriptors": variables_of(descriptors, "descriptors", "d"),
        "constraints": names_of("constraints", constraints),
    }
    request.give("lent-function", json.dumps(outline))
    return _evolve(request, _batched(function, outline), watch, progress)


def resume(path: StrPath, given: Any = None, *, watch: bool = False, progress: bool = True, **keys: Any) -> Run:
    """Goes on with a stored run, in its own file. One of a function or an environment must be `given` that again."""
    for key in ("algorithm", "config", "output"):
        if key in keys:
            raise ValueError(f"{key} cannot change during a run. Start a new run for that.")
    outline = json.loads(_core.load(Path(path)).outline) if given is not None else {}
    lent: object = None
    if "variables" in outline:
        lent = _batched(given, outline | {"vectorized": keys.pop("vectorized", outline.get("vectorized", False))})
    elif "inputs" in outline:
        lent = Environment(given)
        theirs = json.loads(lent.outline)
        if any(outline.get(key) != theirs.get(key) for key in ("inputs", "outputs", "choices", "lows", "ranges")):
            raise ValueError(f"{path}: this run is of an environment with other observations or actions.")
    elif given is not None:
        raise ValueError(f"{path}: this run holds its whole problem, and takes no function or environment.")
    return _evolve(request_of(os.fspath(path), keys), lent, watch, progress, resumes=True)


def _batched(function: Callable[[Any], Any], outline: dict[str, Any]) -> Callable[[Any], NDArray[numpy.float64]]:
    vectorized = outline["vectorized"]
    lists = outline.get("objectives") or "value", outline.get("descriptors"), outline.get("constraints")
    width = sum(names.count(",") + 1 for names in lists if names)
    if not callable(function):
        raise TypeError(f"The function must be callable, and this is a {type(function).__name__}.")

    def values_of(points: NDArray[numpy.float64]) -> NDArray[numpy.float64]:
        values = numpy.asarray(function(points) if vectorized else [function(point) for point in points])
        if values.dtype.kind not in "fiub":
            raise TypeError(f"The function must return real numbers, not {values.ravel()[:1].tolist()}.")
        if values.shape != (len(points), width) and (width > 1 or values.shape != (len(points),)):
            each = "one number" if width == 1 else f"a row of {width} numbers"
            raise ValueError(
                f"The function must give {each} for each of {len(points)} points, not the shape {values.shape}."
            )
        return numpy.ascontiguousarray(values, dtype=numpy.float64)

    return values_of


def _evolve(request: _core.Request, lent: object, watch: bool, progress: bool, resumes: bool = False) -> Run:
    _under_way.add(request)
    try:
        return _drive(_core.Evolving(request, lent, resumes), watch, progress)
    finally:
        _under_way.discard(request)


def _drive(evolving: _core.Evolving, watch: bool, progress: bool) -> Run:
    path = evolving.path
    try:
        try:
            _warn(evolving)
            if watch:
                _program.watch(path)
            with tqdm(
                unit=" generations", initial=evolving.generations, delay=2, leave=False, disable=not progress
            ) as bar:
                while not _exiting.is_set() and evolving.advance():
                    bar.set_postfix_str(f"best {evolving.best:.10g}", refresh=False)
                    bar.update(evolving.generations - bar.n)
        except BaseException as error:
            if path:
                error.add_note(f"The run so far is in {path}. evoscope.resume goes on with it.")
            try:
                evolving.finish()
            except RuntimeError:
                pass  # The device has failed, and the file has its last checkpoint.
            raise
        record = evolving.finish()
    finally:
        evolving.abandon()  # A traceback keeps this frame alive, and must not keep the file locked.
    _warn(evolving)
    return Run(record, path)


def _warn(evolving: _core.Evolving) -> None:
    for warning in evolving.take_warnings():
        warnings.warn(warning, stacklevel=5)
