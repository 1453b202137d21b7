#!/usr/bin/env python3
"""Functions, beside the peers. Those are imported, so put them on PYTHONPATH.

    function_peers.py cmaes EVOSCOPE [SEEDS]    pycma: median evaluations and seconds to 1e-8, each run on one core
    function_peers.py de EVOSCOPE_BENCHMARK     evosax and plain JAX: milliseconds a generation, on the GPU
"""

import json
import math
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from typing import Any

from network_peers import compiled

MOST_EVALUATIONS = 10_000_000
Cost = tuple[float, float]  # Evaluations and seconds; infinite for a miss.


def formula(name: str, z: Any) -> Any:
    import numpy as np

    if name == "ellipsoid":
        return (z**2) @ np.logspace(0, 6, z.shape[1])
    if name == "rosenbrock":
        z = z + 1
        return np.sum(100 * (z[:, 1:] - z[:, :-1] ** 2) ** 2 + (z[:, :-1] - 1) ** 2, axis=1)
    return np.sum(z**2 + 10 * (1 - np.cos(2 * np.pi * z)), axis=1)


def pycma(name: str, size: int, seed: int) -> Cost:
    """With restarts that double the population. It is spared bounds and logging, and evaluates a generation at once."""
    import cma
    import numpy as np

    random = np.random.default_rng(seed)
    rotation = np.linalg.qr(random.normal(size=(size, size)))[0]
    centre = random.uniform(-4, 4, size)
    population = 4 + int(3 * math.log(size))
    evaluations = 0
    start = time.perf_counter()
    for restart in range(100):
        options = {"popsize": population << min(restart, 10), "seed": 100 * seed + restart, "verbose": -9}
        search = cma.CMAEvolutionStrategy(random.uniform(-4, 4, size), 2, options)
        while not search.stop():
            points = search.ask()
            values = formula(name, (np.asarray(points) - centre) @ rotation)
            evaluations += len(points)
            if values.min() <= 1e-8:
                return evaluations, time.perf_counter() - start
            if evaluations >= MOST_EVALUATIONS:
                return math.inf, math.inf
            search.tell(points, values.tolist())
    return math.inf, math.inf


def evoscope(program: str, name: str, size: int, seed: int) -> Cost:
    with tempfile.TemporaryDirectory() as folder:
        options = f"--set dimensions={size} --set instance={seed} --seed {seed} --evaluations {MOST_EVALUATIONS}"
        command = [program, "run", name, *options.split(), "--device", "cpu", "--threads", "1", "--json"]
        result = json.loads(subprocess.check_output([*command, "-o", f"{folder}/run.evo"], stderr=subprocess.DEVNULL))
    return (result["evaluations"], result["seconds"]) if result["stopped"] == "target" else (math.inf, math.inf)


def compare_cmaes(program: str, seeds: int) -> None:
    os.environ["OPENBLAS_NUM_THREADS"] = os.environ["OMP_NUM_THREADS"] = "1"
    sides: dict[str, Callable[[str, int, int], Cost]] = {"evoscope": partial(evoscope, program), "pycma": pycma}
    with ProcessPoolExecutor() as pool:
        for size in (10, 40):
            for name in ("rosenbrock", "ellipsoid", "rastrigin"):
                row: dict[str, object] = {"function": name, "dimensions": size}
                medians = {}
                for side, work in sides.items():
                    runs = [pool.submit(work, name, size, seed) for seed in range(1, seeds + 1)]
                    medians[side] = [statistics.median(run.result()[part] for run in runs) for part in (0, 1)]
                    row[side] = medians[side]
                row["ratios"] = [round(ours / theirs, 3) for ours, theirs in zip(*medians.values(), strict=True)]
                print(json.dumps(row), flush=True)


def rastrigin(x: Any) -> Any:
    import jax.numpy as jnp

    return jnp.sum(x**2 + 10 * (1 - jnp.cos(2 * jnp.pi * x)), axis=1)


def evosax(points: Any) -> float:
    import jax
    from evosax.algorithms import DifferentialEvolution

    search = DifferentialEvolution(population_size=len(points), solution=points[0])
    params = search.default_params

    def step(carried: Any) -> Any:
        key, state = carried
        key, asking, telling = jax.random.split(key, 3)
        trials, state = search.ask(asking, state, params)
        return key, search.tell(telling, trials, rastrigin(trials), state, params)[0]

    return compiled(step, (jax.random.key(1), search.init(jax.random.key(2), points, rastrigin(points), params)))


def plain_jax(points: Any) -> float:
    """DE/rand/1/bin as briefly as it can be written: in floats, without bounds, statistics or distinct partners."""
    import jax
    import jax.numpy as jnp

    def step(carried: Any) -> Any:
        key, members, values = carried
        key, picking, crossing = jax.random.split(key, 3)
        base, plus, minus = jax.random.randint(picking, (3, len(members)), 0, len(members))
        mutants = members[base] + 0.5 * (members[plus] - members[minus])
        trials = jnp.where(jax.random.uniform(crossing, members.shape) < 0.9, mutants, members)
        tried = rastrigin(trials)
        return key, jnp.where((tried <= values)[:, None], trials, members), jnp.minimum(tried, values)

    return compiled(step, (jax.random.key(1), points, rastrigin(points)))


def compare_de(benchmark: str) -> None:
    import jax

    sizes = (10_000, 100_000)
    options = "speed rastrigin --algorithm de --device cuda --set dimensions=100 --generations 300 --seeds 3".split()
    ours = [json.loads(subprocess.check_output([benchmark, *options, "--set", f"population={size}"])) for size in sizes]
    for size, result in zip(sizes, ours, strict=True):
        row = {"population": size, "evoscope": result["milliseconds"]}
        points = jax.random.uniform(jax.random.key(0), (size, 100), minval=-5.12, maxval=5.12)
        for peer in (plain_jax, evosax):
            try:
                row[peer.__name__] = peer(points)
            except jax.errors.JaxRuntimeError as error:
                row[peer.__name__] = str(error)[:120]
        print(json.dumps(row), flush=True)


if __name__ == "__main__":
    if sys.argv[1:2] == ["cmaes"]:
        compare_cmaes(sys.argv[2], int(sys.argv[3]) if len(sys.argv) > 3 else 15)
    elif sys.argv[1:2] == ["de"]:
        compare_de(sys.argv[2])
    else:
        sys.exit(__doc__)
