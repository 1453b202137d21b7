#!/usr/bin/env python3
"""MAP-Elites and NSGA-II, beside the peers. Those are imported, so put them on PYTHONPATH.

variety_peers.py archives EVOSCOPE [SEEDS]    pyribs: the mean QD score, at equal evaluations
variety_peers.py fronts EVOSCOPE [SEEDS]      pymoo: the mean hypervolume, at equal evaluations
variety_peers.py speed EVOSCOPE               pyribs, QDax, pymoo and EvoTorch: a generation of 10,000, on the GPU
"""

import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path
from typing import Any

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1" if "speed" not in sys.argv else "")

import numpy as np

EMITTERS, SAMPLES, GENERATIONS, CELLS, BATCH = 15, 36, 1000, 100, 10_000
SPHERE_SIZE, SPHERE_REACH = 100, 51.2  # pyribs's sphere has no bounds. These are ten times the range that matters.
SPHERE = f"""struct Sphere {{
    static constexpr const char* variables = "{",".join(f"x{i}=-{SPHERE_REACH}:{SPHERE_REACH}" for i in range(SPHERE_SIZE))}";
    static constexpr const char* descriptors = "a=-256:256, b=-256:256";
    double value(const double* x) const {{
        double sum = 0;
        for (int i = 0; i < 100; ++i) sum += (x[i] - 2.048) * (x[i] - 2.048);
        return 100 - sum / (7.168 * 7.168);
    }}
    void describe(const double* x, double* sums) const {{
        sums[0] = sums[1] = 0;
        for (int i = 0; i < 100; ++i) sums[i / 50] += fabs(x[i]) > 5.12 ? 5.12 / x[i] : x[i];
    }}
}};"""
REFERENCES = {"zdt1": [1.1] * 2, "zdt2": [1.1] * 2, "zdt3": [1.1] * 2, "dtlz2": [1.1] * 3, "welded-beam": [40, 0.02]}


def ours(program: str, given: str, generations: int, device: str = "cpu", **settings: object) -> dict[str, Any]:
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "sphere.cuh").write_text(SPHERE, encoding="utf-8")
        command = [
            program,
            "run",
            given,
            f"--generations={generations}",
            f"--device={device}",
            "-o",
            "run.evo",
            "--json",
        ]
        command += ["--threads=1"] * (device == "cpu") + [f"--set={key}={value}" for key, value in settings.items()]
        summary: dict[str, Any] = json.loads(
            subprocess.run(command, cwd=folder, capture_output=True, check=True).stdout
        )
        return summary


def sphere(x: Any) -> tuple[Any, Any]:
    folded = np.where(abs(x) > 5.12, 5.12 / np.where(x == 0, 1, x), x)
    return 100 - ((x - 2.048) ** 2).sum(1) / 7.168**2, folded.reshape(len(x), 2, -1).sum(2)


def arm(x: Any, numbers: Any = np) -> tuple[Any, Any]:
    """Its score is measured from Evoscope's floor."""
    headings = x.cumsum(1)
    return 2 - x.std(1), numbers.stack([numbers.cos(headings).mean(1), numbers.sin(headings).mean(1)], 1)


def pyribs(name: str, size: int, variation: str, seed: int, batch: int) -> tuple[Callable[[], object], Any]:
    """Returns what makes a generation, and the archive of results."""
    from ribs.archives import GridArchive
    from ribs.emitters import EvolutionStrategyEmitter, IsoLineEmitter
    from ribs.schedulers import Scheduler

    function: Any = sphere if name == "sphere" else arm
    reach, sigma = (256, 0.5) if name == "sphere" else (1, 0.1)
    grid = partial(GridArchive, solution_dim=size, dims=[CELLS] * 2, ranges=[(-reach, reach)] * 2, seed=seed)
    results = grid()
    if variation == "iso-line":
        bounds = None if name == "sphere" else [(-np.pi, np.pi)] * size
        line = IsoLineEmitter(results, x0=np.zeros(size), iso_sigma=sigma, bounds=bounds, batch_size=batch, seed=seed)
        scheduler = Scheduler(results, [line])
    else:
        annealed = grid(learning_rate=0.01, threshold_min=0)
        keys = {"ranker": "imp", "selection_rule": "mu", "restart_rule": "basic", "batch_size": SAMPLES}
        emitters = [
            EvolutionStrategyEmitter(annealed, x0=np.zeros(size), sigma0=sigma, seed=100 * seed + each, **keys)
            for each in range(EMITTERS)
        ]
        scheduler = Scheduler(annealed, emitters, result_archive=results)
    return lambda: scheduler.tell(*function(scheduler.ask())), results


def qd_scores(program: str, name: str, variation: str, seed: int) -> tuple[float, float]:
    size, sigma = (SPHERE_SIZE, 0.5 / (2 * SPHERE_REACH)) if name == "sphere" else (12, 0.1 / (2 * np.pi))
    generation, results = pyribs(name, size, variation, seed, EMITTERS * SAMPLES)
    for _ in range(GENERATIONS):
        generation()
    settings: dict[str, Any] = {"goal": "maximize", "floor": 0} if name == "sphere" else {}
    settings |= {"population": EMITTERS * SAMPLES, "cells": CELLS, "sigma": sigma, "emitter_sigma": sigma}
    settings |= {"variation": variation, "seed": seed, "warm_start": ",".join(["0"] * size)}
    summary = ours(program, "sphere.cuh" if name == "sphere" else name, GENERATIONS, **settings)
    return summary["qd_score"], float(results.data("objective").clip(0).sum())


def pymoo(name: str, population: int, seed: int, **keys: Any) -> Any:
    from pymoo.algorithms.moo.nsga2 import NSGA2
    from pymoo.problems import get_problem

    problem = get_problem(name.replace("-", "_"), **({"n_var": 12} if name == "dtlz2" else {}))
    return NSGA2(pop_size=population, **keys).setup(problem, seed=seed, termination=("n_gen", 10**6))


def hypervolumes(program: str, name: str, seed: int) -> tuple[float, float]:
    from pymoo.indicators.hv import HV

    search = pymoo(name, 100, seed)
    for _ in range(250):
        search.next()
    theirs = HV(ref_point=np.array(REFERENCES[name]))(search.opt.get("F"))
    return ours(program, name, 250, seed=seed)["hypervolume"], float(theirs)


def compare(label: str, measure: Callable[[int], tuple[float, float]], seeds: int) -> None:
    with ProcessPoolExecutor() as pool:
        mine, theirs = (statistics.mean(side) for side in zip(*pool.map(measure, range(1, seeds + 1)), strict=True))
    print(f"{label}: {mine:.6g}, the peer {theirs:.6g}, {mine / theirs:.2%}", flush=True)


def archives(program: str, seeds: int) -> None:
    for name in ("sphere", "arm"):
        for variation in ("iso-line", "cma-mae"):
            compare(f"{name}, {variation}", partial(qd_scores, program, name, variation), seeds)


def fronts(program: str, seeds: int) -> None:
    for name in REFERENCES:
        compare(name, partial(hypervolumes, program, name), seeds)


def milliseconds(generation: Callable[[], object], count: int) -> float:
    """The mean, after two that may compile."""
    generation()
    generation()
    start = time.perf_counter()
    for _ in range(count):
        generation()
    return 1e3 * (time.perf_counter() - start) / count


def qdax_milliseconds() -> float:
    import jax
    from qdax.core.containers.mapelites_repertoire import compute_euclidean_centroids
    from qdax.core.emitters.mutation_operators import isoline_variation
    from qdax.core.emitters.standard_emitters import MixingEmitter
    from qdax.core.map_elites import MAPElites
    from qdax.utils.metrics import default_qd_metrics

    vary = partial(isoline_variation, iso_sigma=0.1, line_sigma=0.2, minval=-np.pi, maxval=np.pi)
    emitter = MixingEmitter(None, vary, 1.0, BATCH)
    search = MAPElites(lambda x, _: (*arm(x, jax.numpy), {}), emitter, partial(default_qd_metrics, qd_offset=0))
    key = jax.random.key(1)
    first = jax.random.uniform(key, (BATCH, 100), minval=-np.pi, maxval=np.pi)
    archive, state, _ = search.init(first, compute_euclidean_centroids((CELLS, CELLS), -1, 1), key)
    hundred = jax.jit(lambda carry: jax.lax.scan(search.scan_update, carry, length=100))
    return milliseconds(lambda: jax.block_until_ready(hundred((archive, state, key))), 5) / 100


def evotorch_milliseconds() -> float:
    import torch
    from evotorch import Problem
    from evotorch.algorithms import GeneticAlgorithm
    from evotorch.operators import PolynomialMutation, SimulatedBinaryCrossOver

    def zdt1(x: Any) -> Any:
        g = 1 + 9 * x[:, 1:].mean(1)
        return torch.stack([x[:, 0], g * (1 - (x[:, 0] / g).sqrt())], 1)

    problem = Problem(["min", "min"], zdt1, solution_length=30, bounds=(0, 1), vectorized=True, device="cuda")
    operators = [SimulatedBinaryCrossOver(problem, tournament_size=2, eta=15), PolynomialMutation(problem, eta=20)]
    search = GeneticAlgorithm(problem, popsize=BATCH, operators=operators, re_evaluate=False)
    return milliseconds(lambda: (search.step(), torch.cuda.synchronize()), 20)


def speed(program: str, _: int) -> None:
    """Our time is the whole run's, with its start, its snapshots and its checkpoints."""

    def report(label: str, summary: dict[str, Any], peers: dict[str, Callable[[], float]]) -> None:
        mine = 1e3 * summary["seconds"] / summary["generations"]
        print(f"{label}: {mine:.3f} ms", flush=True)
        for name, measure in peers.items():
            theirs = measure()
            print(f"  {name}: {theirs:.3f} ms, {theirs / mine:.1f}x", flush=True)

    report(
        "map-elites, an arm of 100 joints",
        ours(program, "arm", 10_000, "cuda", dimensions=100, population=BATCH, cells=CELLS),
        {"pyribs": lambda: milliseconds(pyribs("arm", 100, "iso-line", 1, BATCH)[0], 50), "QDax": qdax_milliseconds},
    )
    report(
        "nsga2, zdt1",
        ours(program, "zdt1", 250, "cuda", population=BATCH),
        {
            "pymoo": lambda: milliseconds(pymoo("zdt1", BATCH, 1).next, 3),
            "pymoo, keeping duplicates": lambda: milliseconds(
                pymoo("zdt1", BATCH, 1, eliminate_duplicates=False).next, 8
            ),
            "EvoTorch": evotorch_milliseconds,
        },
    )


if __name__ == "__main__":
    modes = {mode.__name__: mode for mode in (archives, fronts, speed)}
    if len(sys.argv) < 3 or sys.argv[1] not in modes:
        sys.exit(__doc__)
    modes[sys.argv[1]](str(Path(sys.argv[2]).absolute()), int(sys.argv[3]) if len(sys.argv) > 3 else 10)
