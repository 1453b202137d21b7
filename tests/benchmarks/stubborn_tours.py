#!/usr/bin/env python3
"""Writes TSPLIB files of the kinds that resist a genetic algorithm: lattices, tight clusters and circuit boards.

    stubborn_tours.py FOLDER [--cities N] [--seed S]
"""

import argparse
from collections.abc import Callable
from pathlib import Path
from random import Random

Points = set[tuple[int, int]]


def block(left: int, top: int, columns: int, rows: int, across: int, down: int) -> Points:
    return {(left + across * column, top + down * row) for column in range(columns) for row in range(rows)}


def lattice(random: Random, cities: int) -> Points:
    """A square lattice from which rectangles have been cut."""
    side = round((1.4 * cities) ** 0.5)
    points = block(0, 0, side, side, 100, 100)
    while len(points) > cities:
        left, top = 100 * random.randrange(side), 100 * random.randrange(side)
        points -= block(left, top, random.randint(1, 5), random.randint(1, 5), 100, 100)
    return points


def clusters(random: Random, cities: int) -> Points:
    """Dense blocks and strips, which lie far apart."""
    points: Points = set()
    while len(points) < cities:
        short, long = random.randint(1, 6), random.randint(12, 40)
        columns, rows = (short, long) if random.random() < 0.5 else (long, short)
        points |= block(4 * random.randrange(600), 4 * random.randrange(600), columns, rows, 4, 4)
        points |= {(4 * random.randrange(600), 4 * random.randrange(600)) for _ in range(random.randrange(3))}
    return points


def board(random: Random, cities: int) -> Points:
    """The drill holes of chips with two rows of pins, in bands, with some single holes between them."""
    side = round(3.2 * cities**0.5)
    points: Points = set()
    while len(points) < cities:
        left, top = 254 * random.randrange(side), 254 * 6 * random.randrange(side // 6)
        points |= block(left, top, random.choice([7, 8, 10, 14, 20]), 2, 254, 762)
        points |= {(254 * random.randrange(side), 254 * random.randrange(side)) for _ in range(random.randrange(3))}
    return points


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--cities", type=int, default=1500)
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    kinds: list[Callable[[Random, int], Points]] = [lattice, clusters, board]
    for kind in kinds:
        name = f"{kind.__name__}{arguments.cities}-{arguments.seed}"
        points = sorted(kind(Random(arguments.seed), arguments.cities))
        lines = [f"NAME: {name}", "TYPE: TSP", f"DIMENSION: {len(points)}", "EDGE_WEIGHT_TYPE: EUC_2D"]
        lines += ["NODE_COORD_SECTION", *(f"{number} {x} {y}" for number, (x, y) in enumerate(points, 1)), "EOF"]
        (arguments.folder / f"{name}.tsp").write_text("\n".join(lines) + "\n", encoding="ascii")


if __name__ == "__main__":
    main()
