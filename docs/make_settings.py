#!/usr/bin/env python3
"""Prints the reference of settings from the program's own declarations.

docs/make_settings.py build/evoscope > docs/settings.md
"""

import json
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

SAMPLES = {
    "stops.csv": "name,latitude,longitude\nA,50.1,8.1\nB,50.2,8.3\nC,50.3,8.2\n",
    "rows.csv": "a,b,kind\n" + "".join(f"{row}.5,{row % 3}.1,{'xy'[row % 2]}\n" for row in range(20)),
    "three.vrp": "TYPE: CVRP\nDIMENSION: 3\nCAPACITY: 5\nEDGE_WEIGHT_TYPE: EUC_2D\nNODE_COORD_SECTION\n1 0 0\n2 1 0\n3 0 1\n"
    "DEMAND_SECTION\n1 0\n2 1\n3 1\nDEPOT_SECTION\n1\n-1\nEOF\n",
}
PROBLEMS = {
    "A table of stops": ["stops.csv"],
    "A table of orders, for a fleet": ["stops.csv", "--set=vehicles=2"],
    "A VRPLIB file": ["three.vrp"],
    "A task": ["cartpole"],
    "A body": ["quadruped"],
    "A table to learn": ["rows.csv", "--set=label=kind"],
    "A built-in function": ["rastrigin"],
    "The function dtlz2": ["dtlz2"],
    "A program as a function": ["program:echo {x}", "--set=variables=x=0:1"],
}
EXAMPLES = {"tours": "random:100", "fleets": "three.vrp", "networks": "cartpole", "functions": "rastrigin"}
SPECIAL_EXAMPLES = {("networks", "map-elites"): "maze", ("functions", "nsga2"): "zdt1"}
HEAD = """# Settings

Give a setting with `--set KEY=VALUE`, in a [settings file](command-line.md), or in the window's form. Some belong to the problem, and the
others to the algorithm. A *live* setting may also change while a run goes on.

The defaults here are those for one example, and many depend on the problem. `evoscope list INPUT --algorithm NAME` shows them for yours.
This page is written by `docs/make_settings.py`, from the program's own declarations."""


def listed(folder: str, *arguments: str) -> dict[str, Any]:
    command = [str(Path(sys.argv[1]).absolute()), "list", *arguments, "--json"]
    answer: dict[str, Any] = json.loads(subprocess.run(command, cwd=folder, capture_output=True, check=True).stdout)
    return answer


def accepted(parameter: dict[str, Any]) -> str:
    if parameter["type"] == "choice":
        return ", ".join(f"`{choice}`" for choice in parameter["choices"])
    if "low" in parameter:
        return f"{parameter['low']:,.16g} to {parameter['high']:,.16g}"
    return "on or off" if parameter["type"] == "flag" else "text"


def print_table(parameters: list[dict[str, Any]]) -> None:
    print("\n| setting | default | takes | live | meaning |\n| --- | --- | --- | --- | --- |")
    for each in parameters:
        default = f"`{each['default']}`" if each["default"] != "" else ""
        cells = f"`{each['key']}`", default, accepted(each), "yes" * each["live"], each["help"].replace("|", "\\|")
        print("| " + " | ".join(cells) + " |")


def main(folder: str) -> None:
    for name, text in SAMPLES.items():
        Path(folder, name).write_text(text, encoding="utf-8")
    print(HEAD + "\n\n## Problems")
    for title, arguments in PROBLEMS.items():
        print(f"\n### {title}")
        print_table([each for each in listed(folder, *arguments)["parameters"] if each["group"] == "Problem"])
    print("\n## Algorithms")
    for algorithm in listed(folder)["algorithms"]:
        name, family = algorithm["name"], algorithm["family"]
        example = SPECIAL_EXAMPLES.get((family, name), EXAMPLES[family])
        print(f"\n### {name}, for {family}\n\n{algorithm['summary']}.")
        parameters = listed(folder, example, f"--algorithm={name}")["parameters"]
        print_table([each for each in parameters if each["group"] != "Problem"])


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(scratch)
