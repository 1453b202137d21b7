"""A Gymnasium vector environment, as the engine steps it."""

from typing import Any

import numpy
from numpy.typing import NDArray

from evoscope._request import task_outline


def action_of(outputs: NDArray[numpy.float32], choices: dict[str, int]) -> NDArray[numpy.int64]:
    """For a Discrete space. Two choices need only one output, as in the built-in CartPole."""
    chosen = outputs[..., 0] > 0.5 if choices["count"] == 2 else outputs.argmax(axis=-1)
    return numpy.asarray(choices["start"] + chosen, dtype=numpy.int64)


class Environment:
    def __init__(self, env: Any, episode_steps: int | None = None) -> None:
        from gymnasium import spaces, vector

        if not isinstance(env, vector.VectorEnv):
            raise TypeError("Give a vector environment, such as gymnasium.make_vec('CartPole-v1', 256).")
        self.env, self.copies, self.spaces = env, int(env.num_envs), spaces
        self.name = env.spec.id if env.spec else type(env.unwrapped).__name__
        seen, acted = env.single_observation_space, env.single_action_space
        self.actions: dict[str, Any]
        if isinstance(acted, spaces.Discrete):
            self.actions = {"choices": {"start": int(acted.start), "count": int(acted.n)}}
            outputs = 1 if acted.n == 2 else int(acted.n)
        elif isinstance(acted, spaces.Box) and acted.is_bounded() and acted.dtype.kind == "f":
            lows, ranges = acted.low.ravel().tolist(), (acted.high - acted.low).ravel().tolist()
            self.actions, outputs = {"lows": lows, "ranges": ranges, "shape": list(acted.shape)}, len(lows)
        else:
            raise ValueError(f"The actions must be Discrete, or a Box of floats with bounds, not {acted}.")
        if isinstance(seen, spaces.Discrete):
            self.actions["states"] = {"start": int(seen.start), "count": int(seen.n)}
        self.takes_seeds = isinstance(env.unwrapped, (vector.SyncVectorEnv, vector.AsyncVectorEnv))
        mode = vector.AutoresetMode(env.metadata.get("autoreset_mode", vector.AutoresetMode.NEXT_STEP))
        self.resets_itself = mode != vector.AutoresetMode.DISABLED
        spec = env.spec or (env.unwrapped.get_attr("spec")[0] if self.takes_seeds else None)
        steps = episode_steps or (spec and (spec.kwargs.get("max_episode_steps") or spec.max_episode_steps)) or 10_000
        self.outline = task_outline(
            [f"input {number + 1}" for number in range(spaces.flatdim(seen))],
            [f"output {number + 1}" for number in range(outputs)],
            steps=int(steps),
            solved=spec.reward_threshold if spec else None,
            copies=self.copies,
            test_episodes=min(max(self.copies, 16), 100),
            **self.actions,
        )

    def flat(self, observations: Any) -> NDArray[numpy.float32]:
        space = self.env.single_observation_space
        if not isinstance(space, self.spaces.Box):
            from gymnasium.vector.utils import iterate

            observations = [
                self.spaces.flatten(space, each) for each in iterate(self.env.observation_space, observations)
            ]
        return numpy.ascontiguousarray(observations, dtype=numpy.float32)

    def reset(self, seeds: list[int]) -> NDArray[numpy.float32]:
        """An environment that is vectorised by itself takes one seed, and so gives each copy another start."""
        return self.flat(self.env.reset(seed=seeds if self.takes_seeds else seeds[0])[0])

    def step(self, outputs: NDArray[numpy.float32]) -> tuple[Any, Any, Any]:
        space = self.env.single_action_space
        if "choices" in self.actions:
            actions: Any = action_of(outputs, self.actions["choices"])
        else:
            actions = (space.low + outputs.reshape(-1, *space.shape) * (space.high - space.low)).astype(space.dtype)
        observations, rewards, terminated, truncated, _ = self.env.step(actions)
        ends, inputs = numpy.logical_or(terminated, truncated), self.flat(observations)
        if not self.resets_itself and ends.any():
            inputs = inputs.copy()  # The reset may write into the same array.
            self.env.reset(options={"reset_mask": ends})
        return inputs, numpy.asarray(rewards, dtype=numpy.float32), ends
