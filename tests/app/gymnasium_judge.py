#!/usr/bin/env python3
"""Asks the real Gymnasium about its MuJoCo tasks, and prints the answer as JSON.

gymnasium_judge.py models                 the folder of its MJCF files
gymnasium_judge.py follow TASK EPISODE    how far an episode of ours, and our starts, stray from the environment's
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


def follow(task: str, path: str) -> dict[str, Any]:
    """Starts from the episode's first observation, and repeats its actions."""
    episode = json.loads(Path(path).read_text(encoding="utf-8"))
    frames = episode["frames"]
    env = make(task, len(frames[0]["seen"]))
    body, low, high = env.unwrapped, env.action_space.low, env.action_space.high
    visible = body.model.nq + body.model.nv - body.observation_structure["skipped_qpos"]
    starts = numpy.array([env.reset(seed=seed)[0][:visible] for seed in range(1000)])
    ours = numpy.array(episode["starts"])[:, :visible]
    moments = [ours.mean(axis=0) - starts.mean(axis=0), ours.std(axis=0) - starts.std(axis=0)]
    errors = {
        "action_range": float(abs(numpy.array([low - episode["lows"], high - low - episode["ranges"]])).max()),
        "start": (abs(numpy.array(moments)) / starts.std(axis=0)).max(),
        "observation": 0.0,
        "return": 0.0,
    }

    state = numpy.concatenate([numpy.zeros(body.observation_structure["skipped_qpos"]), frames[0]["seen"][:visible]])
    body.set_state(state[: body.model.nq], state[body.model.nq :])
    observation, total, end = body._get_obs(), 0.0, 0
    for step, frame in enumerate(frames, 1):
        errors["observation"] = max(errors["observation"], (abs(observation - frame["seen"]) / (1 + abs(observation))).max())
        observation, reward, terminated, _, _ = env.step(low + (high - low) * frame["outputs"])
        total += reward
        errors["return"] = max(errors["return"], abs(total - frame["total"]))
        end = end or step * int(terminated)
    return errors | {"end": end}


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
    commands: dict[str, Any] = {"models": models, "follow": follow, "play": play}
    print(json.dumps(commands[sys.argv[1]](*sys.argv[2:])))
