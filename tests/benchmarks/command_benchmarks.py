"""Measures what is best seen through the command line. docs/performance.md has the results."""

import argparse
import json
import math
import random
import statistics
import subprocess
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

SOURCE = Path(__file__).resolve().parents[2]


def call(*command: object) -> dict[str, Any]:
    """The command's JSON, and the whole process's time as `wall`."""
    start = time.perf_counter()
    done = subprocess.run([str(word) for word in command] + ["--json"], capture_output=True, text=True, check=False)
    if done.returncode != 0:
        raise SystemExit(done.stderr)
    return {**json.loads(done.stdout), "wall": time.perf_counter() - start}


def own_task(options: argparse.Namespace, scratch: Path) -> None:
    """A built-in task's own file, given as a user's."""
    for name, algorithm in (("cart_pole", "neat"), ("pendulum", "es")):
        copy = scratch / f"{name}.cuh"
        copy.write_bytes((SOURCE / "gpu/tasks" / f"{name}.h").read_bytes())
        seconds = []
        for problem in (name.replace("_", ""), copy):
            command = [options.program, "run", problem, "--algorithm", algorithm, "--device", options.device]
            command += ["--set", f"population={options.population}", "--set", "episodes=4", "--target", "none"]
            command += ["-o", scratch / "run.evo", "--force", "--generations", 60]
            seconds.append(min(call(*command)["seconds"] for _ in range(2)))  # The first fills the cache.
        print(f"{name}, {algorithm}: built in {seconds[0]:.3f} s, own {seconds[1]:.3f} s, {seconds[1] / seconds[0]:.2f}x")


def tables(options: argparse.Namespace, scratch: Path) -> None:
    """Validation scores with the defaults, beside scikit-learn's linear model on the same split."""
    generator = random.Random(1)
    with open(scratch / "spirals.csv", "w", encoding="utf-8") as spirals:
        spirals.write("x,y,arm\n")
        for row in range(1000):
            turn = 4 * math.pi * math.sqrt(generator.random())
            x, y = ((-1) ** row * turn * part(turn) + generator.gauss(0, 0.3) for part in (math.cos, math.sin))
            spirals.write(f"{x},{y},{row % 2}\n")
    labels = {"iris": "species", "wine": "cultivar", "breast_cancer": "diagnosis", "digits": "digit"}
    for name, label in {**labels, "diabetes": "progression", "spirals": "arm"}.items():
        table = (scratch if name == "spirals" else options.data) / f"{name}.csv"
        command = [options.program, "run", table, "--set", f"label={label}", "--device", options.device]
        result = call(*command, "--seconds", options.seconds, "-o", scratch / "run.evo", "--force")
        (scratch / "summary.json").write_text(json.dumps(result), encoding="utf-8")
        baseline = [options.python, SOURCE / "tests/app/linear_baseline.py", table, scratch / "summary.json"]
        linear = float(subprocess.check_output(baseline))
        print(f"{name}: {result['validation']:.3f} after {result['generations']} generations; linear {linear:.3f}")


def sharing(options: argparse.Namespace, scratch: Path) -> None:
    """100 small runs, side by side and one after another."""
    command = [options.program, "sweep", "xor", "--set", "population=150", "--seeds", 100, "--device", options.device]
    alone = call(*command, "--jobs", 1, "-o", scratch / "alone")
    shared = call(*command, "-o", scratch / "shared")
    for key in ("seconds", "wall"):
        print(f"{key}: {alone[key]:.2f} one by one, {shared[key]:.2f} shared, {alone[key] / shared[key]:.1f}x")
    command[command.index("--seeds") + 1] = 1
    opening = call(*command, "--generations", 1, "-o", scratch / "opening")["seconds"]
    print(f"without the {opening:.2f} s of opening: {(alone['seconds'] - opening) / (shared['seconds'] - opening):.1f}x")


def ranks(options: argparse.Namespace, scratch: Path) -> None:
    """The same number of equal runs for each rank, on one CPU thread each."""
    work: list[object] = ["pendulum", "--algorithm", "es", "--device", "cpu", "--threads", 1, "--target", "none"]
    work += ["--generations", options.generations]
    results = []
    for count in (1, options.ranks):
        command = ["mpirun", "-n", count, options.program, "sweep", *work, "--seeds", options.each * count]
        results.append(call(*command, "-o", scratch / str(count)))
    for key in ("seconds", "wall"):
        one, many = (result[key] for result in results)
        print(f"{key}: {one:.2f} on one rank, {many:.2f} on {options.ranks}, efficiency {one / many:.0%}")

    def plain_run(number: int) -> float:
        return float(call(options.program, "run", *work, "-o", scratch / f"{number}.evo")["seconds"])

    with ThreadPoolExecutor(options.ranks) as pool:  # What the cores themselves allow.
        crowded = statistics.mean(pool.map(plain_run, range(1, options.ranks + 1)))
    print(f"without MPI, a run takes {plain_run(0):.2f} s alone and {crowded:.2f} s among {options.ranks}")


def study(options: argparse.Namespace, scratch: Path) -> None:
    """NEAT on the double pole: the tuner, random search and the defaults, on the same fresh seeds."""
    ranges = ["population=20:1000:log", "weight_power=0.05:8:log", "weight_spread=0.2:20:log", "weight_rate=0.05:1"]
    ranges += ["survival=0.01:0.5:log", "add_neuron_rate=0.002:0.5:log"]
    command = [options.program, "tune", "double-pole", "--device", options.device, "--evaluations", 20_000]
    command += ["--trials", 40, "--seeds", 5, "--confirm", 100] + [f"--vary={each}" for each in ranges]
    found: dict[str, list[float]] = {"tuner": [], "random": [], "defaults": []}
    for seed in range(1, options.studies + 1):
        for method in ("tuner", "random"):
            flags = ["--random"] if method == "random" else []
            result = call(*command, *flags, "--seed", seed, "-o", scratch / f"{method}{seed}.evo")
            found[method].append(result["best"])
            print(f"seed {seed}, {method}: {result['best']:.0f} with {result['settings']}", flush=True)
        found["defaults"].append(result["defaults"])
    for method, evaluations in found.items():
        print(f"{method}: median {statistics.median(evaluations):.0f} of {[round(each) for each in evaluations]}")


def main() -> None:
    modes = {mode.__name__.replace("_", "-"): mode for mode in (own_task, tables, sharing, ranks, study)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", help="the path of evoscope")
    parser.add_argument("mode", choices=modes)
    parser.add_argument("--device", default="auto")
    parser.add_argument("--population", type=int, default=10_000, help="for own-task")
    parser.add_argument("--data", type=Path, help="for tables: the folder that holds them")
    parser.add_argument("--seconds", type=float, default=10, help="for tables")
    parser.add_argument("--python", default="python3", help="for tables: one that has scikit-learn")
    parser.add_argument("--ranks", type=int, default=16)
    parser.add_argument("--each", type=int, default=4, help="for ranks: the runs of each")
    parser.add_argument("--generations", type=int, default=100, help="for ranks")
    parser.add_argument("--studies", type=int, default=5)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        modes[options.mode](options, Path(scratch))


if __name__ == "__main__":
    main()
