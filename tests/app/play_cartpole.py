#!/usr/bin/env python3
"""Prints as JSON the mean score of an ONNX model in Gymnasium's CartPole-v1.

    play_cartpole.py MODEL EPISODES
"""

import json
import statistics
import sys

import gymnasium
import onnxruntime


def play(session: onnxruntime.InferenceSession, seed: int) -> float:
    environment = gymnasium.make("CartPole-v1")
    seen, _ = environment.reset(seed=seed)
    total = 0.0
    while True:
        push = session.run(["outputs"], {"inputs": [seen]})[0][0, 0]
        seen, reward, has_fallen, is_over, _ = environment.step(int(push > 0.5))
        total += float(reward)
        if has_fallen or is_over:
            return total


if __name__ == "__main__":
    model = onnxruntime.InferenceSession(sys.argv[1])
    print(json.dumps({"score": statistics.mean(play(model, seed) for seed in range(int(sys.argv[2])))}))
