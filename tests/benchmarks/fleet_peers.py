#!/usr/bin/env python3
"""Gaps to the best known plans over time, for Evoscope, PyVRP and HGS-CVRP, and how much sooner Evoscope gets there.

    fleet_peers.py EVOSCOPE [--hgs PROGRAM] [--seconds S] [--cpu-seconds S] [--peer-seconds S] FILE.vrp=BEST...

Evoscope's runs on the GPU follow one another. Meanwhile all other runs share out the cores, one each. No clock includes
reading the instance. HGS-CVRP knows only capacities, and PyVRP is given only instances with whole or tenth legs.
"""

import argparse
import csv
import json
import math
import multiprocessing
import os
import re
import statistics
import subprocess
import tempfile
import time
from concurrent.futures import Future, ProcessPoolExecutor
from pathlib import Path

import pyvrp

Course = list[tuple[float, float]]  # The seconds and the cost of each improvement.


def evoscope(program: Path, device: list[str], instance: Path, seed: int, seconds: float) -> Course:
    with tempfile.TemporaryDirectory() as folder:
        for arguments in (
            ["run", str(instance), *device, "--seed", str(seed), "--seconds", str(seconds), "-o", "x.evo"],
            ["export", "x.evo", "-o", "x.csv"],
        ):
            subprocess.run([program, *arguments], cwd=folder, check=True, capture_output=True)
        with Path(folder, "x.csv").open(encoding="utf-8-sig") as file:
            return [(float(row["seconds"]), float(row["best"])) for row in csv.DictReader(file)]


def kind_of(instance: Path) -> str:
    return str(re.findall(r"^TYPE\s*:\s*(\w+)", instance.read_text(encoding="utf-8"), re.MULTILINE)[0])


def run_pyvrp(instance: Path, seed: int, seconds: float) -> Course:
    windows = ("dimacs", 10)
    rounding, scale = {"CVRP": ("round", 1), "VRPTW": windows, "PCVRPTW": windows}[kind_of(instance)]
    data = pyvrp.read(instance, round_func=rounding)
    course: Course = []
    start = time.monotonic()

    def stop(cost: float) -> bool:
        elapsed = time.monotonic() - start
        if not course or cost / scale < course[-1][1]:
            course.append((elapsed, cost / scale))
        return elapsed > seconds

    pyvrp.solve(data, stop, seed=seed, collect_stats=False, display=False)
    return course


def run_hgs(program: Path, instance: Path, seed: int, seconds: float) -> Course:
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run(
            [program, instance, "x.sol", "-seed", str(seed), "-t", str(seconds), "-log", "0"],
            cwd=folder,
            check=True,
            capture_output=True,
        )
        rows = [line.split(";") for line in Path(folder, "x.sol.PG.csv").read_text(encoding="utf-8").splitlines()]
    return [(float(row[3]), float(row[2])) for row in rows]


def mean_gap(courses: dict[tuple[Path, int], Course], best: dict[Path, float], seconds: float) -> float:
    return statistics.mean(
        100 * (min((cost for at, cost in course if at <= seconds), default=math.inf) / best[instance] - 1)
        for (instance, _), course in courses.items()
    )


def report(
    courses: dict[str, dict[tuple[Path, int], Course]], limits: dict[str, float], best: dict[Path, float]
) -> None:
    for solver, own in courses.items():
        marks = [mark for mark in (1, 10, 30, 60, 120) if mark <= limits[solver]]
        result: dict[str, object] = {
            "solver": solver,
            "gaps": {mark: round(mean_gap(own, best, mark), 3) for mark in marks},
        }
        result["last"] = {
            each.stem: round(mean_gap({run: own[run] for run in own if run[0] == each}, best, limits[solver]), 3)
            for each in best
        }
        if solver != "gpu" and "gpu" in courses:
            goal = mean_gap(own, best, limits[solver])
            times = (step / 100 for step in range(1, int(100 * limits["gpu"]) + 1))
            if matched := next((at for at in times if mean_gap(courses["gpu"], best, at) <= goal), None):
                result |= {"gpu_matches_at": matched, "ratio": round(limits[solver] / matched)}
        print(json.dumps(result), flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("evoscope", type=lambda text: Path(text).resolve())
    parser.add_argument("--hgs", type=lambda text: Path(text).resolve())
    parser.add_argument("--seconds", type=float, default=10, help="on the GPU; 0 leaves those runs out")
    parser.add_argument("--cpu-seconds", type=float, default=60, help="of Evoscope on one core; likewise")
    parser.add_argument("--peer-seconds", type=float, default=120, help="likewise")
    parser.add_argument("--seeds", type=int, default=3, help="on the GPU")
    parser.add_argument("--cpu-seeds", type=int, default=1, help="of all other runs")
    parser.add_argument("--cores", type=int, default=max(len(os.sched_getaffinity(0)) - 1, 1))
    parser.add_argument("instances", nargs="+")
    arguments = parser.parse_args()
    best = {Path(name).resolve(): float(cost) for name, cost in (entry.split("=") for entry in arguments.instances)}
    runs = [(instance, seed) for instance in best for seed in range(1, arguments.seeds + 1)]
    cpu_runs = [(instance, seed) for instance in best for seed in range(1, arguments.cpu_seeds + 1)]
    limits = {
        "gpu": arguments.seconds,
        "cpu": arguments.cpu_seconds,
        "PyVRP": arguments.peer_seconds,
        "HGS-CVRP": arguments.peer_seconds if arguments.hgs else 0,
    }

    with ProcessPoolExecutor(arguments.cores, multiprocessing.get_context("spawn")) as pool:

        def start(solver: str, run: tuple[Path, int]) -> Future[Course]:
            if solver == "cpu":
                return pool.submit(
                    evoscope, arguments.evoscope, ["--device", "cpu", "--threads", "1"], *run, limits[solver]
                )
            if solver == "PyVRP":
                return pool.submit(run_pyvrp, *run, limits[solver])
            return pool.submit(run_hgs, arguments.hgs, *run, limits[solver])

        jobs = {
            solver: {run: start(solver, run) for run in cpu_runs}
            for solver in ("PyVRP", "HGS-CVRP", "cpu")
            if limits[solver]
        }
        courses = {}
        if limits["gpu"]:
            courses["gpu"] = {
                run: evoscope(arguments.evoscope, ["--device", "cuda"], *run, limits["gpu"]) for run in runs
            }
        courses |= {solver: {run: job.result() for run, job in own.items()} for solver, own in jobs.items()}
    report(courses, limits, best)


if __name__ == "__main__":
    main()
