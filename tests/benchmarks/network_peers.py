#!/usr/bin/env python3
"""Milliseconds a generation for the peers, after compilation. They are imported, so put them on PYTHONPATH.

    network_peers.py xor|parity|cartpole POPULATION     TensorNEAT, with at most 16 neurons and 32 connections
    network_peers.py pendulum POPULATION [WIDTH]        OpenAI-ES in plain JAX, with two hidden layers of 32 or WIDTH
    network_peers.py neat-python CONFIG                 XOR
"""

import json
import statistics
import sys
import time
from collections.abc import Callable
from typing import Any

GENERATIONS = 100


def median_milliseconds(generation: Callable[[], object]) -> float:
    times = []
    for _ in range(GENERATIONS):
        start = time.perf_counter()
        generation()
        times.append(time.perf_counter() - start)
    return 1000 * statistics.median(times[1:])


def compiled(step: Callable[[Any], Any], state: Any) -> float:
    import jax

    fast = jax.jit(step)

    def generation() -> None:
        nonlocal state
        state = jax.block_until_ready(fast(state))

    return median_milliseconds(generation)


def cart_pole() -> Any:
    import jax
    import jax.numpy as jnp
    from tensorneat.problem.rl import RLEnv

    class CartPole(RLEnv):
        input_shape = (4,)
        output_shape = (1,)

        def env_reset(self, key: Any) -> Any:
            state = jax.random.uniform(key, (4,), minval=-0.05, maxval=0.05)
            return state, state

        def env_step(self, key: Any, state: Any, action: Any) -> Any:
            _, velocity, angle, spin = state
            push = (jnp.where(action[0] > 0.5, 10.0, -10.0) + 0.05 * spin**2 * jnp.sin(angle)) / 1.1
            turn = (9.8 * jnp.sin(angle) - push * jnp.cos(angle)) / (0.5 * (4 / 3 - jnp.cos(angle) ** 2 / 11))
            state += 0.02 * jnp.array([velocity, push - 0.05 * turn * jnp.cos(angle) / 1.1, spin, turn])
            return state, state, 1.0, (abs(state[0]) > 2.4) | (abs(state[2]) > jnp.pi / 15), {}

    return CartPole(max_step=500)


def tensorneat(task: str, population: int) -> float:
    from tensorneat import algorithm, genome, problem
    from tensorneat.common import ACT
    from tensorneat.pipeline import Pipeline

    work = cart_pole() if task == "cartpole" else problem.XOR() if task == "xor" else problem.XOR3d()
    shape = genome.DefaultGenome(work.input_shape[-1], 1, max_nodes=16, max_conns=32, output_transform=ACT.sigmoid)
    pipeline = Pipeline(algorithm.NEAT(pop_size=population, species_size=12, genome=shape), work)
    return compiled(lambda state: pipeline.step(state)[0], pipeline.setup())


def pendulum(population: int, width: int = 32) -> float:
    import jax
    import jax.numpy as jnp
    import optax
    from jax.flatten_util import ravel_pytree

    shapes = [(3, width), (width, width), (width, 1)]
    centre, layers_of = ravel_pytree([(jnp.zeros(shape), jnp.zeros(shape[1])) for shape in shapes])
    adam = optax.adam(0.03)

    def episode(weights: Any, start: Any) -> Any:
        layers = layers_of(weights)

        def step(state: Any, _: None) -> Any:
            angle, spin = state
            values = jnp.array([jnp.cos(angle), jnp.sin(angle), spin])
            for matrix, biases in layers:
                values = jnp.tanh(values @ matrix + biases)
            torque = 2 * values[0]
            cost = ((angle + jnp.pi) % (2 * jnp.pi) - jnp.pi) ** 2 + 0.1 * spin**2 + 0.001 * torque**2
            spin = jnp.clip(spin + 0.05 * (15 * jnp.sin(angle) + 3 * torque), -8, 8)
            return (angle + 0.05 * spin, spin), cost

        return jax.lax.scan(step, (jnp.pi * start[0], start[1]), None, 200)[1].sum()

    def generation(state: Any) -> Any:
        key, weights, moments = state
        key, for_noise, for_start = jax.random.split(key, 3)
        half = jax.random.normal(for_noise, (population // 2, weights.size))
        noise = jnp.concatenate([half, -half])
        costs = jax.vmap(episode, (0, None))(weights + 0.1 * noise, jax.random.uniform(for_start, (2,), minval=-1))
        ranks = costs.argsort().argsort() / (population - 1) - 0.5
        change, moments = adam.update(ranks @ noise / population, moments)
        return key, weights + change, moments

    return compiled(generation, (jax.random.key(1), centre, adam.init(centre)))


def neat_python(path: str) -> float:
    import neat

    config = neat.Config(neat.DefaultGenome, neat.DefaultReproduction, neat.DefaultSpeciesSet, neat.DefaultStagnation,
                         path)
    config.pop_size = 1000
    config.no_fitness_termination = True

    def evaluate(genomes: Any, _: Any) -> None:
        for _, genome in genomes:
            network = neat.nn.FeedForwardNetwork.create(genome, config)
            genome.fitness = 4 - sum((network.activate((a, b))[0] - (a ^ b)) ** 2 for a in (0, 1) for b in (0, 1))

    population = neat.Population(config)
    return median_milliseconds(lambda: population.run(evaluate, 1))


if __name__ == "__main__":
    name, value, *width = sys.argv[1:]
    if name == "neat-python":
        milliseconds = neat_python(value)
    else:
        milliseconds = pendulum(int(value), *map(int, width)) if name == "pendulum" else tensorneat(name, int(value))
    print(json.dumps({"peer_on": name, "milliseconds": round(milliseconds, 2)}))
