"""Writes another library's run as a file that the window follows, rewinds and compares."""

import ctypes
import json
import os
import weakref
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, Self

import numpy
from numpy.typing import ArrayLike

from evoscope import _core, _program
from evoscope._request import StrPath, request_of, table_of, task_outline, variables_of

MOST_MEMBERS = {"scores": 0, "vectors": 100, "tours": 30, "networks": 12}
LAST_ID = 2**32 - 1


class Recorder:
    """Takes a generation at a time. Close it, or use it in a `with`.

    Lower scores are better, unless it is to `maximize`. Tours need their `stops`, as for evoscope.tour. `bounds`
    frame the views of vectors, and by default follow from the first generation.
    """

    def __init__(
        self,
        path: StrPath,
        *,
        library: str = "Python",
        maximize: bool = False,
        bounds: Any = None,
        stops: Any = None,
        force: bool = False,
        watch: bool = False,
    ) -> None:
        self.path = Path(path).absolute()
        self._keys: dict[str, Any] = {"output": self.path, "force": force, "algorithm": "recorded", "library": library}
        request_of(self.path.stem, self._keys)  # It refuses a bad path now.
        self._maximize, self._bounds, self._stops, self._watch = maximize, bounds, stops, watch
        self._recorder: _core.Recorder | None = None
        self._kind = ""
        self._finish: Callable[[], object] = lambda: None

    def add(
        self,
        scores: ArrayLike,
        *,
        vectors: Any = None,
        tours: Any = None,
        networks: Sequence[Mapping[str, Any]] | None = None,
        species: Sequence[int] | None = None,
    ) -> None:
        """Each argument has an entry for every member. Networks are graphs, as in Evoscope's .json export."""
        values = numpy.ascontiguousarray(scores, dtype=numpy.float64)
        kinds = {"vectors": vectors, "tours": tours, "networks": networks}
        given: dict[str, Any] = {kind: genomes for kind, genomes in kinds.items() if genomes is not None}
        kind, genomes = next(iter(given.items()), ("scores", values))
        if hasattr(genomes, "iloc"):  # pandas would look members up by their labels.
            genomes = genomes.to_numpy().tolist()
        if values.ndim != 1 or len(values) == 0:
            raise ValueError(f"scores must be a row with a number for each member, not the shape {values.shape}.")
        if self._kind == "closed":
            raise ValueError("This recorder has been closed.")
        if len(given) > 1 or self._kind not in ("", kind):
            raise ValueError("Give every generation the same one of vectors, tours and networks, or none of them.")
        if species is not None and (kind != "networks" or min(species, default=0) < 0):
            raise ValueError("species go with networks, and are whole numbers from 0 on.")
        if any(len(each) != len(values) for each in (genomes, genomes if species is None else species)):
            raise ValueError(f"There are {len(values)} scores, so there must be as many {kind}, and any species.")

        def genome_of(member: int) -> object:
            if kind == "networks":
                return rows_of(genomes[member])
            row = numpy.asarray(genomes[member])
            if row.ndim != 1 or row.dtype.kind not in ("iu" if kind == "tours" else "iuf"):
                raise ValueError(f"Each of the {kind} must be a row of {'whole ' * (kind == 'tours')}numbers.")
            return row.tolist()

        recorder = self._recorder or _core.Recorder(self._request(kind, genomes))
        recorder.add(values, genome_of, [] if species is None else [int(each) for each in species], MOST_MEMBERS[kind])
        if self._recorder is None:
            self._recorder, self._kind = recorder, kind
            self._finish = weakref.finalize(self, finish, recorder, os.getpid())
            if self._watch:
                _program.watch(self.path)

    def close(self) -> None:
        self._finish()
        self._recorder, self._kind = None, "closed"

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _request(self, kind: str, genomes: Any) -> _core.Request:
        name, keys = self.path.stem, self._keys | {"population": max(len(genomes), 2)}
        goal = {"goal": "maximize" if self._maximize else "minimize"}
        if kind == "tours":
            if self._stops is None:
                raise ValueError("To record tours, give the recorder their stops.")
            content, settings = table_of(self._stops)
            format, name, keys = "table", name + ".csv", keys | settings | goal
        elif kind == "networks":
            if not self._maximize:
                raise ValueError("Networks are scored by their fitness, so give the recorder maximize=True.")
            roles = [neuron["role"] for neuron in genomes[0]["neurons"]]
            names = ([f"{role} {number + 1}" for number in range(roles.count(role))] for role in ("input", "output"))
            format, content = "lent-environment", task_outline(*names, cases=1)
        else:
            variables = variables_of(self._frame(genomes)) if kind == "vectors" else ""
            format, content, keys = (
                "lent-function",
                json.dumps({"variables": variables, "unbounded": True}),
                keys | goal,
            )
        request = request_of(name, keys)
        request.give(format, content)
        return request

    def _frame(self, vectors: Any) -> Any:
        if self._bounds is not None:
            return self._bounds
        rows = numpy.asarray(vectors, dtype=float)
        if rows.ndim != 2:
            raise ValueError(f"vectors must have a row for each member, not the shape {rows.shape}.")
        middle = numpy.nanmean(rows, axis=0)
        reach = 4 * numpy.nanstd(rows, axis=0) + abs(middle)
        reach[reach == 0] = 1
        return numpy.stack([middle - reach, middle + reach], axis=1)


def finish(recorder: _core.Recorder, owner: int) -> None:
    if os.getpid() == owner:
        recorder.finish()
    else:  # A forked child lacks the writing thread, and would wait for it for ever.
        ctypes.pythonapi.Py_IncRef(ctypes.py_object(recorder))


def rows_of(network: Mapping[str, Any]) -> tuple[list[Any], list[Any]]:
    """With the engine's ids, which keep the order in which the neurons are listed."""
    neurons = network["neurons"]
    outputs = sum(neuron["role"] == "output" for neuron in neurons)
    next_ids = {"input": 0, "hidden": _core.first_hidden_id, "output": LAST_ID + 1 - outputs}
    ids = {}
    for neuron in neurons:
        ids[neuron["id"]] = next_ids[neuron["role"]]
        next_ids[neuron["role"]] += 1
    try:
        links = [
            (ids[each["from"]], ids[each["to"]], each["weight"], bool(each.get("enabled", True)))
            for each in network["connections"]
        ]
    except KeyError as error:
        raise ValueError(f"A connection lacks {error}, or names it as a neuron that the network lacks.") from None
    return [
        (ids[each["id"]], each.get("bias", 0.0), each.get("response", 1.0), each.get("activation", "identity"))
        for each in neurons
    ], links
