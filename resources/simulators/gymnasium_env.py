"""Lets Evoscope evolve a controller for a Gymnasium environment. docs/simulators.md describes the protocol.

    evoscope run "program:python3 gymnasium_env.py CartPole-v1"
"""

import base64
import io
import sys
from typing import Any

import gymnasium
import numpy
from gymnasium.spaces import Box, Discrete, flatdim, flatten


def answer(*words: object) -> None:
    print("@evoscope", *words, flush=True)


def output_count(space: Any) -> int:
    if isinstance(space, Discrete):
        return 1 if space.n == 2 else int(space.n)
    if isinstance(space, Box) and space.is_bounded():
        return int(flatdim(space))
    sys.exit(f"The actions must be discrete or a bounded box, not {space}.")


def action_for(space: Any, outputs: list[float]) -> Any:
    """Each output lies between 0 and 1."""
    if isinstance(space, Discrete):
        return int(space.start) + int(outputs[0] > 0.5 if space.n == 2 else numpy.argmax(outputs))
    return (space.low + numpy.reshape(outputs, space.shape) * (space.high - space.low)).astype(space.dtype)


def picture(env: Any) -> str:
    """A PNG in Base64. Drawing needs further packages, and without them there is none."""
    try:
        from PIL import Image

        image = Image.fromarray(env.render())
    except (ImportError, gymnasium.error.Error) as error:
        print(f"No picture for the replay: {error}", file=sys.stderr)
        return ""
    image.thumbnail((640, 480))
    png = io.BytesIO()
    image.save(png, "PNG", compress_level=3)
    return base64.b64encode(png.getvalue()).decode()


def main() -> None:
    name = sys.argv[1] if len(sys.argv) > 1 else "CartPole-v1"
    env: Any = gymnasium.make(name)
    draws = "rgb_array" in env.metadata.get("render_modes", [])
    if draws:
        env.close()
        env = gymnasium.make(name, render_mode="rgb_array")
    greeting = {
        "inputs": flatdim(env.observation_space),
        "outputs": output_count(env.action_space),
        "steps": env.spec.max_episode_steps or 1000,
        "solved": env.spec.reward_threshold,
        "frame_rate": env.metadata.get("render_fps", 30) if draws else None,
        "episodes": 2,
        "test_episodes": 30,  # Fewer than usual, because they are played in every generation.
    }
    answer("task", *(f"{key}={value}" for key, value in greeting.items() if value is not None))

    for line in sys.stdin:
        request, *values = line.split()
        if request == "reset":
            seen, _ = env.reset(seed=int(values[0]))
            answer("reset", *flatten(env.observation_space, seen))
        elif request == "frame":
            answer("frame", picture(env))
        else:
            action = action_for(env.action_space, [float(value) for value in values])
            seen, reward, terminated, truncated, _ = env.step(action)
            answer("step", float(reward), int(terminated or truncated), *flatten(env.observation_space, seen))


if __name__ == "__main__":
    main()
