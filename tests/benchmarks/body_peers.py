#!/usr/bin/env python3
"""Actions a second on Gymnasium's bodies, beside MuJoCo or MJX, and the exported networks' returns in Gymnasium.

    body_peers.py EVOSCOPE --device cpu [--seconds S] [--seeds N] [TASK...]

With --device cpu, Evoscope and MuJoCo each have one core. With --device cuda, the peer is MJX. Evoscope's rate is that
of a whole run, and counts only the actions of training, of bodies that are still in their episode. No clock includes
compiling.
"""

import argparse
import json
import statistics
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import gymnasium
import mujoco
import numpy

JUDGE = Path(__file__).parent.parent / "app/gymnasium_judge.py"
SECONDS = {"Hopper-v5": 10, "Walker2d-v5": 20, "HalfCheetah-v5": 10, "Ant-v5": 60, "Swimmer-v5": 5}


def json_of(command: list[Any]) -> Any:
    return json.loads(subprocess.run([str(word) for word in command], check=True, capture_output=True).stdout)


def mujoco_rate(env: Any) -> float:
    """Only the calls that step are timed. The actions are random, and an episode ends when Gymnasium's would."""
    random = numpy.random.default_rng(1)
    seconds, actions = 0.0, 0
    while seconds < 2:
        env.reset(seed=actions)
        for control in random.uniform(-1, 1, (1000, env.model.nu)):
            env.data.ctrl[:] = control
            start = time.perf_counter()
            mujoco.mj_step(env.model, env.data, env.frame_skip)
            seconds += time.perf_counter() - start
            actions += 1
            if not getattr(env, "is_healthy", True):
                break
    return actions / seconds


def mjx_rate(env: Any, bodies: int = 16384, actions: int = 25) -> float:
    """With linear policies, and the few iterations of the solver that make it fastest."""
    import jax
    from mujoco import mjx

    env.model.opt.iterations, env.model.opt.ls_iterations = 4, 8
    model = mjx.put_model(env.model)

    def episode(weights: Any) -> Any:
        def act(_: int, data: Any) -> Any:
            data = data.replace(ctrl=jax.numpy.tanh(weights @ jax.numpy.concatenate([data.qpos, data.qvel])))
            return jax.lax.fori_loop(0, env.frame_skip, lambda _, each: mjx.step(model, each), data)

        return jax.lax.fori_loop(0, actions, act, mjx.make_data(model)).qpos

    play = jax.jit(jax.vmap(episode))
    weights = 0.05 * jax.random.normal(jax.random.key(1), (bodies, env.model.nu, env.model.nq + env.model.nv))
    play(weights).block_until_ready()
    start = time.perf_counter()
    play(weights).block_until_ready()
    return bodies * actions / (time.perf_counter() - start)


def evolve(arguments: argparse.Namespace, task: str, model: str, seed: int, network: Path) -> dict[str, float]:
    limits = ["--device", arguments.device, "--threads", 1, "--seconds", arguments.seconds or SECONDS[task]]
    outputs = ["-o", network.with_suffix(".evo"), "--best", network, "--json"]
    run = json_of([arguments.evoscope, "run", model, "--set", f"task={task}", "--seed", seed, *limits, *outputs])
    return {"actions_a_second": run["steps"] / run["seconds"], "reported": run["best"]}


def measure(arguments: argparse.Namespace, task: str, folder: str) -> dict[str, Any]:
    env: Any = gymnasium.make(task).unwrapped
    networks = [Path(folder, f"{seed}.onnx") for seed in range(1, arguments.seeds + 1)]
    runs = [evolve(arguments, task, env.fullpath, seed, network) for seed, network in enumerate(networks, 1)]
    medians = {key: round(statistics.median(run[key] for run in runs)) for key in runs[0]}
    peer = mujoco_rate(env) if arguments.device == "cpu" else None
    with ThreadPoolExecutor() as pool:  # Gymnasium plays on the CPU while MJX has the GPU.
        played = pool.map(json_of, [[sys.executable, JUDGE, "play", task, network, 100] for network in networks])
        peer = peer or mjx_rate(env)
        returns = [round(each["mean"]) for each in played]
    ratio = round(medians["actions_a_second"] / peer, 1)
    return {**medians, "in_gymnasium": statistics.median(returns), "each": returns, "peer": round(peer), "ratio": ratio}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("evoscope")
    parser.add_argument("tasks", nargs="*", default=list(SECONDS))
    parser.add_argument("--device", choices=["cpu", "cuda"], required=True)
    parser.add_argument("--seconds", type=float, help="of each run; by default from 5 to 60, as the task needs")
    parser.add_argument("--seeds", type=int, default=3)
    arguments = parser.parse_intermixed_args()
    for task in arguments.tasks:
        with tempfile.TemporaryDirectory() as folder:
            print(json.dumps({"task": task, **measure(arguments, task, folder)}), flush=True)


if __name__ == "__main__":
    main()
