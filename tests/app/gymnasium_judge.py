#!/usr/bin/env python3
"""Asks the real Gymnasium about its MuJoCo tasks, and prints the answer as JSON.

gymnasium_judge.py models                 the folder of its MJCF files
gymnasium_judge.py follow TASK REPLAY     how far an exported replay strays from what the environment does
gymnasium_judge.py starts TASK            the spread of each first observation
gymnasium_judge.py play TASK ONNX COUNT   the mean return of an exported network
"""

import json
import sys
from pathlib import Path
from typing import Any

import gymnasium
import numpy
import onnxruntime


def make(task: str, inputs: int = 0) -> Any:
    return gymnasium.make(task, **({"include_cfrc_ext_in_observation": inputs > 27} if task == "Ant-v5" else {}))


def follow(task: str, replay: str) -> dict[str, Any]:
    """Starts from the replay's first observation, and repeats its actions."""
    rows = numpy.loadtxt(replay, delimiter=",", skiprows=1, ndmin=2)
    actions = make(task).action_space.shape[0]
    seen, outputs, totals = rows[:, 1 : -1 - actions], rows[:, -1 - actions : -1], rows[:, -1]
    env = make(task, seen.shape[1])
    env.reset(seed=0)
    body = env.unwrapped
    hidden = body.observation_structure["skipped_qpos"]
    state = numpy.concatenate([numpy.zeros(hidden), seen[0].astype(numpy.float32)])
    body.set_state(state[: body.model.nq], state[body.model.nq : body.model.nq + body.model.nv])
    observation, total, end = body._get_obs(), 0.0, 0
    observation_error = return_error = 0.0
    for step, output in enumerate(outputs):
        observation_error = max(observation_error, (abs(observation - seen[step]) / (1 + abs(observation))).max())
        low, high = env.action_space.low, env.action_space.high
        observation, reward, terminated, _, _ = env.step(low + (high - low) * output.astype(numpy.float32))
        total += reward
        return_error = max(return_error, abs(total - totals[step]))
        end = end or (step + 1) * int(terminated)
    return {"observation": observation_error, "return": return_error, "end": end, "steps": len(rows)}


def starts(task: str) -> list[float]:
    env = make(task)
    return [float(each) for each in numpy.std([env.reset(seed=seed)[0] for seed in range(1000)], axis=0)]


def play(task: str, network: str, count: str) -> dict[str, float]:
    session = onnxruntime.InferenceSession(network)
    env = make(task, session.get_inputs()[0].shape[1])
    returns = []
    for seed in range(int(count)):
        observation, total, is_over = env.reset(seed=seed)[0], 0.0, False
        while not is_over:
            action = session.run(["outputs"], {"inputs": observation[None].astype(numpy.float32)})[0][0]
            observation, reward, terminated, truncated, _ = env.step(action)
            total, is_over = total + reward, terminated or truncated
        returns.append(total)
    return {"mean": float(numpy.mean(returns)), "error": float(numpy.std(returns) / len(returns) ** 0.5)}


def models() -> dict[str, str]:
    return {"folder": str(Path(gymnasium.__file__).parent / "envs/mujoco/assets")}


if __name__ == "__main__":
    commands: dict[str, Any] = {"models": models, "follow": follow, "starts": starts, "play": play}
    print(json.dumps(commands[sys.argv[1]](*sys.argv[2:])))
