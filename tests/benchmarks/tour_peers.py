#!/usr/bin/env python3
"""Times GA-EAX and LKH to a known optimum, all at once and one core each.

    tour_peers.py --ga-eax PROGRAM --lkh PROGRAM [--limit SECONDS] FILE.tsp=OPTIMUM...

The clock runs from each process's start to the line in which it reports the optimum. Reading these files takes a few
milliseconds.
"""

import argparse
import json
import re
import subprocess
import tempfile
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path


def race(command: list[str], folder: str, pattern: str, optimum: int, limit: float) -> dict[str, float | None]:
    start = time.monotonic()
    best = None
    with subprocess.Popen(["stdbuf", "-oL", *command], cwd=folder, text=True,
                          stdin=subprocess.DEVNULL, stdout=subprocess.PIPE) as peer:
        timer = threading.Timer(limit, peer.kill)
        timer.start()
        for line in peer.stdout or []:
            if found := re.search(pattern, line):
                best = min(int(found[1]), best or int(found[1]))
            if best == optimum:
                break
        seconds = time.monotonic() - start
        timer.cancel()
        peer.kill()
    return {"seconds": round(seconds, 2) if best == optimum else None, "best": best}


def ga_eax(program: str, population: int, instance: Path, optimum: int, limit: float) -> dict[str, float | None]:
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "x.tsp").symlink_to(instance)
        return race([program, "1", "out", str(population), "30", "x.tsp"], folder, r"^\d+: (\d+)", optimum, limit)


def lkh(program: str, extra: str, instance: Path, optimum: int, limit: float) -> dict[str, float | None]:
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "x.par").write_text(f"PROBLEM_FILE = {instance}\nOPTIMUM = {optimum}\nRUNS = 1\n{extra}")
        return race([program, "x.par"], folder, r"Cost = (\d+)", optimum, limit)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--ga-eax", type=Path, required=True)
    parser.add_argument("--lkh", type=Path, required=True)
    parser.add_argument("--limit", type=float, default=240)
    parser.add_argument("instances", nargs="+")
    arguments = parser.parse_args()
    eax_program, lkh_program = str(arguments.ga_eax.resolve()), str(arguments.lkh.resolve())
    popmusic = "CANDIDATE_SET_TYPE = POPMUSIC\nINITIAL_PERIOD = 100\n"

    with ThreadPoolExecutor(4 * len(arguments.instances)) as pool:
        races = {}
        for entry in arguments.instances:
            name, optimum = entry.split("=")
            job = (Path(name).resolve(), int(optimum), arguments.limit)
            races[Path(name).stem] = {
                "GA-EAX 300": pool.submit(ga_eax, eax_program, 300, *job),
                "GA-EAX 100": pool.submit(ga_eax, eax_program, 100, *job),
                "LKH": pool.submit(lkh, lkh_program, "", *job),
                "LKH POPMUSIC": pool.submit(lkh, lkh_program, popmusic, *job),
            }
        for name, peers in races.items():
            print(json.dumps({"problem": name} | {peer: result.result() for peer, result in peers.items()}), flush=True)


if __name__ == "__main__":
    main()
