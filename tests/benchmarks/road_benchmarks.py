#!/usr/bin/env python3
"""The seconds and the memory that roads take, for the whole process and with an empty cache.

    road_benchmarks.py EVOSCOPE [EXTRACT.osm.pbf]

With an extract, it puts 1,000 stops on random nodes of its roads. Without one, it generates a city of a million road
nodes, with ten stops. It needs the Python package osmium.
"""

import json
import os
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import osmium

Place = tuple[float, float]


def write_city(path: Path) -> list[Place]:
    """A grid of 450 by 450 junctions, with two more nodes between every two of them, and a way for every five blocks."""
    side = 3 * 449 + 1
    with osmium.SimpleWriter(str(path)) as writer:
        for node in range(side * side):
            if node % side % 3 == 0 or node // side % 3 == 0:
                writer.add_node(
                    osmium.osm.mutable.Node(id=node + 1, location=(node % side * 3e-4, node // side * 3e-4))
                )
        pieces = (
            (line, first, runs_east)
            for line in range(0, side, 3)
            for first in range(0, side - 1, 15)
            for runs_east in (True, False)
        )
        for way, (line, first, runs_east) in enumerate(pieces):
            nodes = [
                1 + (line * side + step if runs_east else step * side + line)
                for step in range(first, min(first + 16, side))
            ]
            tags = {
                "highway": "primary" if line % 30 == 0 else "residential",
                "oneway": "yes" if line % 12 == 3 else "no",
            }
            writer.add_way(osmium.osm.mutable.Way(id=way + 1, nodes=nodes, tags=tags))
    return [(random.uniform(0, side * 3e-4), random.uniform(0, side * 3e-4)) for _ in range(10)]


def places_on_roads(path: Path) -> list[Place]:
    ways = osmium.FileProcessor(str(path)).with_locations().with_filter(osmium.filter.KeyFilter("highway"))
    places = [
        (node.lat, node.lon)
        for way in ways
        if isinstance(way, osmium.osm.Way)
        for node in way.nodes
        if node.location.valid()
    ]
    return random.sample(places, 1000)


def main() -> None:
    random.seed(1)
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        extract = Path(sys.argv[2]) if len(sys.argv) > 2 else folder / "city.osm.pbf"
        places = places_on_roads(extract) if len(sys.argv) > 2 else write_city(extract)
        (folder / "stops.csv").write_text(
            "lat,lon\n" + "".join(f"{lat},{lon}\n" for lat, lon in places), encoding="utf-8"
        )
        (folder / "order.tour").write_text(" ".join(str(stop + 1) for stop in range(len(places))), encoding="utf-8")
        for cache in ("empty", "filled"):
            start = time.monotonic()
            process = subprocess.Popen(
                [sys.argv[1], "score", folder / "stops.csv", folder / "order.tour", "--set", f"roads={extract}"],
                env=os.environ | {"XDG_CACHE_HOME": name},
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
            )
            _, status, usage = os.wait4(process.pid, 0)
            if status != 0:
                sys.exit("Evoscope has failed.")
            print(
                json.dumps(
                    {
                        "stops": len(places),
                        "cache": cache,
                        "seconds": round(time.monotonic() - start, 2),
                        "MB": usage.ru_maxrss // 1024,
                    }
                )
            )


if __name__ == "__main__":
    main()
