#!/usr/bin/env python3
"""The tuner beside BoTorch, both in double precision. Prints one JSON object a line.

    tuning_peers.py BENCHMARK speed [--device cuda] [--samples 65536]    q-EI with its gradient; a fit and a proposal
    tuning_peers.py BENCHMARK regret [--device cpu] [--seeds 21]         Branin and Hartmann-6, in batches of 4
"""

import argparse
import json
import statistics
import subprocess
import time
import warnings
from collections.abc import Callable
from typing import Any

import torch
from botorch.acquisition import qExpectedImprovement, qLogExpectedImprovement
from botorch.fit import fit_gpytorch_mll
from botorch.models import SingleTaskGP
from botorch.optim import optimize_acqf
from botorch.sampling import IIDNormalSampler
from botorch.test_functions import Branin, Hartmann
from gpytorch.mlls import ExactMarginalLogLikelihood

PROPOSAL_SECONDS = 3.0  # BoTorch's search is cut short here, so that a comparison of speed stays brief.


def ours(benchmark: str, *arguments: str) -> Any:
    return json.loads(subprocess.check_output([benchmark, "tuning", *arguments, "--json"]))


def report(**facts: object) -> None:
    print(json.dumps(facts), flush=True)


def gains(function: Any, points: Any) -> Any:
    """BoTorch maximises, so values are negated. Points are in the unit cube."""
    low, high = function.bounds
    return -function(low + (high - low) * points).unsqueeze(-1)


def fitted(points: Any, values: Any) -> Any:
    model = SingleTaskGP(points, values)
    fit_gpytorch_mll(ExactMarginalLogLikelihood(model.likelihood, model))
    return model


def propose(points: Any, values: Any, count: int, seconds: float | None = None) -> Any:
    cube = torch.stack([torch.zeros_like(points[0]), torch.ones_like(points[0])])
    acquisition = qLogExpectedImprovement(fitted(points, values), values.max())
    return optimize_acqf(acquisition, cube, count, num_restarts=10, raw_samples=512, timeout_sec=seconds)[0]


def seconds_of(work: Callable[[], Any]) -> float:
    start = time.perf_counter()
    work().flatten()[0].item()  # Waits for the device.
    return time.perf_counter() - start


def speed(benchmark: str, device: str, samples: int) -> None:
    mine = ours(benchmark, "speed", "--device", device, "--samples", str(samples))
    torch.manual_seed(1)
    points = torch.rand(mine["observations"], 6, device=device)
    values = gains(Hartmann(6).to(device), points)
    model = fitted(points, values).requires_grad_(False)
    acquisition = qExpectedImprovement(model, values.max(), IIDNormalSampler(torch.Size([samples]), seed=1))
    batches = torch.rand(mine["batches"], mine["q"], 6, device=device, requires_grad=True)

    def gradient() -> Any:
        return torch.autograd.grad(acquisition(batches).sum(), batches)[0]

    times = [seconds_of(gradient) for _ in range(14)]
    theirs = 1000 * statistics.median(times[3:])  # The first call draws the normals.
    report(work="q-EI and gradient", device=mine["device"], samples=samples, evoscope_ms=mine["estimate_milliseconds"],
           botorch_ms=theirs, times_faster=theirs / mine["estimate_milliseconds"])

    theirs = seconds_of(lambda: propose(points, values, mine["q"], PROPOSAL_SECONDS))
    report(work="fit and propose", device=mine["device"], evoscope_seconds=mine["propose_seconds"],
           botorch_seconds=theirs, botorch_may_be_cut_short=theirs >= PROPOSAL_SECONDS,
           times_faster=theirs / mine["propose_seconds"])


def regret_of(name: str, starting_trials: int, trials: int, seed: int) -> float:
    function = Branin() if name == "branin" else Hartmann(6)
    torch.manual_seed(seed)
    points = torch.quasirandom.SobolEngine(function.dim, scramble=True, seed=seed).draw(starting_trials)
    while len(points) < trials:
        points = torch.cat([points, propose(points, gains(function, points), 4)])
    return float(-gains(function, points).max() - function.optimal_value)


def regret(benchmark: str, device: str, seeds: int) -> None:
    torch.set_num_threads(1)
    for mine in ours(benchmark, "regret", "--device", device, "--seeds", str(seeds))["functions"]:
        regrets = [regret_of(mine["name"], mine["starting_trials"], mine["trials"], seed + 1) for seed in range(seeds)]
        theirs = statistics.median(regrets)
        report(function=mine["name"], seeds=seeds, evoscope_median=mine["median_regret"], botorch_median=theirs,
               ours_over_theirs=mine["median_regret"] / theirs, evoscope=mine["regrets"], botorch=regrets)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("benchmark", help="the path of evoscope_benchmark")
    parser.add_argument("mode", choices=["speed", "regret"])
    parser.add_argument("--device", help="for speed, of both sides; for regret, of Evoscope")
    parser.add_argument("--samples", type=int, default=65536)
    parser.add_argument("--seeds", type=int, default=21)
    options = parser.parse_args()
    warnings.simplefilter("ignore")
    torch.set_default_dtype(torch.float64)
    if options.mode == "speed":
        speed(options.benchmark, options.device or "cuda", options.samples)
    else:
        regret(options.benchmark, options.device or "cpu", options.seeds)
