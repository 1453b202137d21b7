#!/usr/bin/env python3
"""The Python module beside pycma, neat-python, a simulator through `program:`, and EvoTorch. The last needs a GPU."""

import argparse
import random
import statistics
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import evoscope as evo
import numpy

ROOT = Path(__file__).resolve().parents[2]


def seconds_of(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def rosenbrock(x: Any) -> Any:
    return (100 * (x[:, 1:] - x[:, :-1] ** 2) ** 2 + (1 - x[:, :-1]) ** 2).sum(1)


def minimize(folder: Path) -> None:
    """The whole call, its run file included, for the same number of generations."""
    import cma

    def theirs(dimensions: int, generations: int) -> None:
        search = cma.CMAEvolutionStrategy([0.0] * dimensions, 2, {"verbose": -9, "seed": 1, "bounds": [-5, 5]})
        for _ in range(generations):
            points = search.ask()
            search.tell(points, rosenbrock(numpy.array(points)))

    def ours(dimensions: int, generations: int) -> None:
        keys: dict[str, Any] = {"generations": generations, "output": folder / "run.evo", "force": True, "threads": 1}
        evo.minimize(rosenbrock, [(-5, 5)] * dimensions, vectorized=True, progress=False, **keys)

    for size in ((10, 600), (100, 1200)):
        slow, fast = (statistics.median(seconds_of(lambda: side(*size)) for _ in range(3)) for side in (theirs, ours))  # noqa: B023
        print(f"{size[0]} dimensions, {size[1]} generations: {fast:.3f} s, pycma {slow:.3f} s, {slow / fast:.1f}x")


def neat_population(size: int, inputs: int, folder: Path) -> Any:
    import neat

    random.seed(1)
    text = (ROOT / "resources/python/xor.cfg").read_text(encoding="utf-8")
    (folder / "neat.cfg").write_text(text.replace("num_inputs = 2", f"num_inputs = {inputs}"), encoding="utf-8")
    kinds = neat.DefaultGenome, neat.DefaultReproduction, neat.DefaultSpeciesSet, neat.DefaultStagnation
    config = neat.Config(*kinds, folder / "neat.cfg")
    config.pop_size, config.no_fitness_termination = size, True
    return neat.Population(config)


def cartpole(folder: Path) -> None:
    """Steps of training a second, over 15 generations of 256 on one thread. Evoscope's time includes its tests."""
    import gymnasium
    import neat

    env, steps = gymnasium.make("CartPole-v1"), 0

    def evaluate(genomes: Any, config: Any) -> None:
        nonlocal steps
        for _, genome in genomes:
            network, genome.fitness = neat.nn.FeedForwardNetwork.create(genome, config), 0
            observation, is_over = env.reset(seed=steps)[0], False
            while not is_over:
                observation, _, terminated, truncated, _ = env.step(
                    int(network.activate(observation.tolist())[0] > 0.5)
                )
                is_over, genome.fitness = terminated or truncated, genome.fitness + 1
            steps += genome.fitness

    population = neat_population(256, 4, folder)
    seconds = seconds_of(lambda: population.run(evaluate, 15))
    rates = {"neat-python": steps / seconds}
    simulator = f'program:"{sys.executable}" "{ROOT}/resources/simulators/gymnasium_env.py" CartPole-v1'
    for name, given in (("program:", simulator), ("vector environment", gymnasium.make_vec("CartPole-v1", 256))):
        keys: dict[str, Any] = {"population": 256, "generations": 15, "target": None, "threads": 1, "force": True}
        summary = evo.run(given, output=folder / "run.evo", progress=False, **keys).summary
        rates[name] = summary["steps"] / summary["seconds"]
    for name, rate in rates.items():
        print(f"{name}: {rate:,.0f} steps a second, {rates['vector environment'] / rate:.1f}x")


def recording(folder: Path) -> None:
    """The processor's time for 60 generations of XOR, which is the cheapest of tasks."""
    import neat

    def evaluate(genomes: Any, config: Any) -> None:
        for _, genome in genomes:
            network = neat.nn.FeedForwardNetwork.create(genome, config)
            genome.fitness = 4 - sum((network.activate((a, b))[0] - (a ^ b)) ** 2 for a in (0, 1) for b in (0, 1))

    def seconds(records: bool) -> float:
        population, start = neat_population(150, 2, folder), time.process_time()
        reporter = evo.NeatReporter(folder / "run.evo" if records else None, force=True)
        population.add_reporter(reporter)
        population.run(evaluate, 60)
        reporter.close()
        return time.process_time() - start

    print(f"recording costs {statistics.median(seconds(True) / seconds(False) for _ in range(7)) - 1:.1%}")


def evotorch(_: Path) -> None:
    """A generation of 1,024 in 1,000 dimensions. EvoTorch's PGPE has mirrored samples, centred ranks and Adam too."""
    import torch
    from evotorch import Problem
    from evotorch.algorithms import PGPE

    def milliseconds(generation: Callable[[], object]) -> float:
        return 1e3 * statistics.median(seconds_of(lambda: (generation(), torch.cuda.synchronize())) for _ in range(300))

    problem = Problem("min", rosenbrock, solution_length=1000, initial_bounds=(-1, 1), vectorized=True, device="cuda")
    peer = PGPE(
        problem, popsize=1024, center_learning_rate=0.03, stdev_learning_rate=0, stdev_init=0.1, optimizer="adam"
    )
    search = evo.Search("es", 1000, device="cuda", population=1024)
    slow, fast = milliseconds(peer.step), milliseconds(lambda: search.tell(rosenbrock(search.ask())))
    print(f"{fast:.3f} ms, EvoTorch {slow:.3f} ms, {slow / fast:.1f}x")


if __name__ == "__main__":
    modes = {mode.__name__: mode for mode in (minimize, cartpole, recording, evotorch)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("mode", choices=modes)
    with tempfile.TemporaryDirectory() as scratch:
        modes[parser.parse_args().mode](Path(scratch))
