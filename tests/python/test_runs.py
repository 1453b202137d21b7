import itertools
import os
import signal
import subprocess
import sys
import threading
import time

import evoscope as evo
import numpy
import pandas
import pytest


def length_of(order, costs):
    return costs[order, numpy.roll(order, -1)].sum()


def shortest(costs):
    return min(length_of([0, *rest], costs) for rest in itertools.permutations(range(1, len(costs))))


@pytest.mark.parametrize("seed", range(3))
def test_points_matrices_and_frames_give_the_shortest_tour(seed):
    random = numpy.random.default_rng(seed)
    points = random.uniform(-1000, 1000, (7, 2))
    distances = numpy.linalg.norm(points[:, None] - points, axis=2)
    one_way = random.uniform(1, 9, (7, 7))
    names = list("ABCDEFG")
    for given, costs in [
        (points, distances),
        (pandas.DataFrame(points, names, ["x", "y"]), distances),
        ({"x": points[:, 0], "y": points[:, 1]}, distances),
        (one_way, one_way),
        (pandas.DataFrame(one_way), one_way),
        (pandas.DataFrame(one_way)[[3, 1, 2, 0, 6, 5, 4]], one_way),
        (pandas.DataFrame(one_way, names, names), one_way),
    ]:
        run = evo.tour(given)
        assert run.best == pytest.approx(shortest(costs))
        assert length_of(run.solution, costs) == pytest.approx(run.best)


@pytest.mark.filterwarnings("ignore")
def test_a_fleets_routes_are_rows_of_its_table():
    stops = pandas.DataFrame(
        {
            "name": ["a", "b", "Depot", "c", "d"],
            "x": [10, 11, 0, -10, -11],
            "y": [1, 1, 1, 1, 1],
            "demand": [1, 1, 0, 1, 1],
        }
    )
    for vehicles, keys in [(2, {"capacity": 2}), (pandas.DataFrame({"count": [2], "capacity": [2]}), {})]:
        run = evo.load(evo.fleet(stops, vehicles, generations=5, **keys).path)
        assert run.best == pytest.approx(44)
        assert sorted(sorted(route) for route in map(list, run.solution)) == [[0, 1, 2, 2], [2, 2, 3, 4]]


def test_a_run_is_the_command_lines(program):
    run = evo.run("random:60", algorithm="ga", population=20, generations=12, seed=4, device="cpu", output="ours.evo")
    theirs = program(
        "run", "random:60", "--algorithm", "ga", "--set", "population=20", "--generations", 12, "--seed", 4
    )
    assert (run.best, run.summary["settings"]) == (theirs["best"], theirs["settings"])
    run.export("ours.csv")
    exported = pandas.read_csv("ours.csv")
    assert list(pandas.DataFrame(evo.load("ours.evo").history)["best"]) == list(exported["best"])
    run.export("route.tour")
    assert program("score", "random:60", "route.tour")["score"] == run.best
    population = run.population(generation=5)
    assert population.generation <= 5
    assert population.scores[0] == run.history["top"][population.generation - 1]
    assert all(sorted(route) == list(range(60)) for route in population.solutions)


def test_pictures_come_from_the_program(program, monkeypatch):
    run = evo.run("random:20", generations=2)
    run.export("route.png")
    assert open("route.png", "rb").read(4) == b"\x89PNG"
    with pytest.raises(ValueError, match="--view"):
        run.export("route.png", view="nothing")
    monkeypatch.setenv("EVOSCOPE_PROGRAM", "no-such-program")
    with pytest.raises(RuntimeError, match="not installed"):
        run.export("route.png")
    with pytest.warns(UserWarning, match="not installed"):
        assert evo.run("xor", generations=2, watch=True).summary["generations"] == 2


def test_watching_opens_the_file_of_the_run(tmp_path, monkeypatch):
    (tmp_path / "window").write_text('#!/bin/sh\ntest -f "$1" && echo "$1" > opened.tmp && mv opened.tmp opened')
    (tmp_path / "window").chmod(0o755)
    monkeypatch.setenv("EVOSCOPE_PROGRAM", str(tmp_path / "window"))
    run = evo.run("xor", generations=2, watch=True)
    for _ in range(200):
        time.sleep(0 if (tmp_path / "opened").exists() else 0.05)
    assert (tmp_path / "opened").read_text().strip() == str(run.path)


def test_a_policy_computes_its_task():
    policy = evo.run("xor").policy
    assert [policy(case)[0] > 0.5 for case in ([0, 0], [0, 1], [1, 0], [1, 1])] == [False, True, True, False]
    with pytest.raises(ValueError, match="takes 2 inputs"):
        policy([1, 2, 3])


def test_a_body_finds_mujoco_beside_the_module():
    assert evo.run("walker", physics="mujoco", actions=5, generations=1).policy(numpy.zeros(17)).shape == (6,)


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("arguments", [("world",), ("fleet:20",), ("xor",), ("pendulum", "es"), ("rosenbrock",)])
def test_every_family_is_plotted(arguments):
    run = evo.run(arguments[0], algorithm=arguments[1] if arguments[1:] else None, generations=3, target=None)
    history, solution = run.plot().axes
    assert list(history.lines[1].get_ydata()) == list(run.history["best"])
    assert solution.has_data()


def test_a_notebook_gets_names_as_text():
    assert "&lt;b&gt;.evo" in evo.run("xor", generations=1, output="<b>.evo")._repr_html_()


def test_ctrl_c_saves_the_run_and_other_threads_go_on():
    signal.signal(signal.SIGINT, signal.default_int_handler)  # A shell's background jobs start with it ignored.
    threading.Timer(0.5, os.kill, (os.getpid(), signal.SIGINT)).start()
    with pytest.raises(KeyboardInterrupt) as caught:
        evo.run("xor", seconds=60, target=None, output="cut.evo")
    assert "cut.evo" in caught.value.__notes__[0]
    cut = evo.load("cut.evo").summary
    assert cut["stopped"] == "interrupted" and 0 < cut["seconds"] < 30
    assert evo.resume("cut.evo", generations=cut["generations"] + 2).summary["generations"] == cut["generations"] + 2


@pytest.mark.parametrize(
    ("call", "kind", "words"),
    [
        (lambda: evo.run("xor", populaton=9), ValueError, "Did you mean 'population'"),
        (lambda: evo.run("xor", survival=2), ValueError, "survival must be a number from 0 to 1"),
        (lambda: evo.run("xor", population={}), TypeError, "population must be"),
        (lambda: evo.run("xor", seconds="soon"), ValueError, "seconds"),
        (lambda: evo.run("xor", output="a.txt"), ValueError, "must end in .evo"),
        (lambda: evo.run([[0, 1]]), TypeError, "tour"),
        (lambda: evo.tour(numpy.zeros((5, 3))), ValueError, r"\(5, 3\)"),
        (lambda: evo.tour([[0, 0], [1, 1], [2, numpy.nan]]), ValueError, "stops.csv:4"),
        (lambda: evo.tour(numpy.ma.masked_equal([[0, 0], [1, 1], [2, 9]], 9)), ValueError, "stops.csv:4"),
        (lambda: evo.tour(pandas.DataFrame({"x": [0, None, 2], "y": [0, None, 1]})), ValueError, "position 1"),
        (lambda: evo.tour({"x": {1: 5, 2: 6}, "y": {1: 0, 2: 0}}), ValueError, "list or an array"),
        (lambda: evo.tour([[0, 0], [1, 1], [2, 0]], bad_rows="skip"), ValueError, "shift"),
        (lambda: evo.load("missing.evo"), ValueError, "missing.evo"),
        (lambda: evo.run("xor", generations=1).population(7), ValueError, "from 1 to 1"),
        (lambda: evo.run("rosenbrock", generations=1).policy, ValueError, "networks"),
    ],
)
def test_bad_arguments_are_named(call, kind, words):
    with pytest.raises(kind, match=words):
        call()


def test_the_end_of_the_program_saves_a_daemons_run_and_a_forked_child_does_not_wait():
    script = """
import os, sys, threading, time, evoscope as evo
recorder = evo.Recorder("scores.evo")
recorder.add([1, 2])
if os.fork() == 0:
    sys.exit()
os.wait()
calls = []
keys = {"seconds": 60, "output": "daemon.evo", "bounds": [(0, 1)] * 9}
threading.Thread(target=lambda: evo.minimize(lambda x: calls.append(1) or x.sum(), **keys), daemon=True).start()
while len(calls) < 100:
    time.sleep(0.01)
"""
    subprocess.run([sys.executable, "-c", script], check=True, timeout=50)
    assert evo.load("daemon.evo").summary["evaluations"] >= 90
    assert evo.load("scores.evo").best == 1


def test_a_run_file_is_replaced_only_by_force():
    evo.run("xor", generations=1, output="a.evo")
    with pytest.raises(ValueError, match="exists"):
        evo.run("xor", generations=2, output="a.evo")
    assert evo.run("xor", generations=2, output="a.evo", force=True).summary["generations"] == 2
