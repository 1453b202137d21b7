"""A run that has ended, or has been loaded."""

import html
import json
import warnings
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy
from numpy.typing import ArrayLike, NDArray

from evoscope import _core, _program
from evoscope._environment import action_of
from evoscope._request import StrPath


@dataclass(frozen=True)
class Population:
    """A sample of one generation, from the best down."""

    generation: int
    scores: NDArray[numpy.float64]
    ranks: NDArray[numpy.int64]
    species: NDArray[numpy.int64]
    solutions: list[Any]


class Policy:
    """The champion of a run of networks, or another of its members. Call it with an observation."""

    def __init__(self, record: _core.RunRecord, member: int | None = None) -> None:
        self._champion, self._outline = _core.Champion(record, member), json.loads(record.outline)

    def reset(self) -> None:
        """Clears what a recurrent network remembers. Call it before each episode."""
        self._champion.reset()

    def __call__(self, observation: ArrayLike) -> Any:
        inputs = numpy.asarray(observation)
        if states := self._outline.get("states"):
            inputs = numpy.arange(states["count"]) == inputs - states["start"]
        outputs = self._champion.run(numpy.ascontiguousarray(inputs, dtype=numpy.float32).ravel())
        if choices := self._outline.get("choices"):
            return int(action_of(outputs, choices))
        return outputs.reshape(self._outline.get("shape", -1))


class Run:
    """`summary` has the keys of the command line's JSON. `path` is None if the run could not be kept."""

    def __init__(self, record: _core.RunRecord, path: Path | None) -> None:
        self._record, self.path = record, path
        self.summary: dict[str, Any] = json.loads(record.summary(path))

    @property
    def best(self) -> float:
        return float("nan") if self.summary["best"] is None else float(self.summary["best"])

    @cached_property
    def solution(self) -> Any:
        """A tour's stops, a list of a fleet's routes, a function's variables, or a network as in its .json export."""
        return self._solution(None, None)

    @cached_property
    def history(self) -> dict[str, NDArray[Any]]:
        """The columns that hold any number, with a row for each generation."""
        counts = ("generation", "evaluations")
        return {
            name: values.astype(numpy.int64) if name in counts else values
            for name, values in self._record.history().items()
            if name in ("best", "mean", *counts) or not numpy.isnan(values).all()
        }

    @cached_property
    def policy(self) -> Policy:
        return Policy(self._record)

    def policy_of(self, member: int) -> Policy:
        """`member` is a number from that column of the archive or the front."""
        return Policy(self._record, int(member) - 1)

    def archive(self, generation: int | None = None) -> dict[str, NDArray[Any]]:
        """The columns of the export `--view archive`, with a row for each elite of map-elites."""
        return self._variety("archive", generation)

    def front(self, generation: int | None = None) -> dict[str, NDArray[Any]]:
        """The columns of the export `--view front`, with a row for each member of nsga2 that no other dominates."""
        return self._variety("front", generation)

    def population(self, generation: int | None = None) -> Population:
        """A long run keeps only some generations. This is the last of those at or before `generation`."""
        shown, members = self._record.members(generation)
        scores, ranks, species = (numpy.array([member[part] for member in members]) for part in range(3))
        return Population(
            shown, scores, ranks, species, [self._solution(generation, each) for each in range(len(members))]
        )

    def export(
        self,
        path: StrPath,
        *,
        view: str = "",
        generation: int | None = None,
        member: int | None = None,
        best: bool = False,
    ) -> None:
        """As `evoscope export` does. With `best`, a .csv holds the solution and not the history."""
        if member is not None and member < 1:
            raise ValueError("Members are numbered from 1.")
        if not _core.is_picture(Path(path)):
            place = None if member is None else int(member) - 1
            for warning in self._record.export(Path(path), view, generation, self.path, best, place):
                warnings.warn(warning, stacklevel=2)
        elif self.path is None:
            raise RuntimeError("Pictures are drawn from a run's file, and this run has none. Give it an output.")
        else:
            given = {"view": view or None, "generation": generation, "member": member}
            options = [f"--{key}={value}" for key, value in given.items() if value is not None]
            _program.call("export", self.path, "-o", Path(path).absolute(), *options)

    def watch(self) -> None:
        """Opens it in the desktop program."""
        _program.watch(self.path)

    def plot(self) -> Any:
        """Draws the history and the solution, and returns Matplotlib's figure."""
        from evoscope._plot import plot_run

        return plot_run(self, self._record)

    def _variety(self, view: str, generation: int | None) -> dict[str, NDArray[Any]]:
        columns, count = self._record.variety(view, generation)
        if (kept := len(columns["member"])) < count:
            warnings.warn(f"This generation has kept only {kept} of its {count} members.", stacklevel=3)
        whole = ("member", "cell") if view == "archive" else ("member",)
        return {name: values.astype(numpy.int64) if name in whole else values for name, values in columns.items()}

    def _solution(self, generation: int | None, member: int | None) -> Any:
        if self._record.family == "fleets":
            return self._record.trips(generation, member)[0]
        genome = json.loads(self._record.genome(generation, member))
        if self._record.family == "tours":
            return numpy.array(genome["stops"]) - 1
        if self._record.family == "functions":
            if not genome.get("variables"):
                raise ValueError("This run has recorded only scores.")
            return numpy.array(list(genome["variables"].values()), dtype=float)
        return genome

    def _facts(self) -> dict[str, Any]:
        keys = ("problem", "algorithm", "best", "generations", "evaluations", "seconds", "stopped", "device", "file")
        return {key: self.summary[key] for key in keys}

    def __repr__(self) -> str:
        return "Run(" + ", ".join(f"{key}={value!r}" for key, value in self._facts().items()) + ")"

    def _repr_html_(self) -> str:
        rows = (f"<tr><th>{key}</th><td>{html.escape(str(value))}</td></tr>" for key, value in self._facts().items())
        return f"<table>{''.join(rows)}</table>"


def load(path: StrPath) -> Run:
    """Reads a run file, also while it is being written. It runs no code."""
    return Run(_core.load(Path(path)), Path(path).absolute())
