import evoscope as evo
import numpy
import pandas
import pytest


def trade(x):
    return numpy.stack([x[:, 0] ** 2, -((x[:, 0] - 2) ** 2), 0.5 - x[:, 0]], axis=1)


def evolve_trade(**keys):
    names = {"objectives": ["near", "far:max"], "constraints": ["floor"], "reference": [4, -4]}
    return evo.minimize(trade, [(-5, 5)], vectorized=True, **names, **keys)


def test_a_front_is_the_known_one():
    run = evolve_trade(generations=60)
    front = run.front()
    assert list(front) == ["member", "near", "far", "x1"] and len(front["x1"]) == run.summary["front_size"] == 100
    assert (front["x1"].min(), front["x1"].max()) == pytest.approx((0.5, 2), abs=0.01) and front["x1"].min() >= 0.5
    assert front["far"] == pytest.approx(-((front["x1"] - 2) ** 2), rel=1e-6)
    assert run.best == pytest.approx(front["near"].min())
    area = (numpy.diff([*front["near"], 4]).clip(0) * (front["far"] + 4)).sum()
    assert run.summary["hypervolume"] == run.history["hypervolume"][-1] == pytest.approx(area, rel=1e-4)
    assert run.plot().axes[1].get_ylabel() == "far"


def test_a_front_resumes():
    evolve_trade(generations=10, output="half.evo")
    resumed = evo.resume("half.evo", trade, generations=20)
    assert list(resumed.front()["x1"]) == list(evolve_trade(generations=20).front()["x1"])


def test_an_archive_holds_the_best_of_each_cell_that_was_tried():
    tried = []

    def ridge(x):
        tried.append((x[1] ** 2, x[0]))
        return tried[-1]

    run = evo.minimize(ridge, [(0, 1), (-1, 1)], descriptors={"where": (0, 1)}, cells=8, floor=1, generations=20)
    table = pandas.DataFrame(tried, columns=["score", "where"])
    best = table.groupby((table["where"] * 8).astype(int).clip(upper=7))["score"].min()
    archive = pandas.DataFrame(run.archive()).set_index("cell").sort_index()
    assert list(archive["score"]) == list(best)
    assert (run.summary["coverage"], run.summary["qd_score"]) == (1, pytest.approx((1 - best).sum()))
    run.export("archive.csv", view="archive")
    assert pandas.read_csv("archive.csv").to_numpy() == pytest.approx(pandas.DataFrame(run.archive()).to_numpy())
    with pytest.raises(ValueError, match="nsga2"):
        run.front()


def test_each_member_has_a_policy():
    run = evo.run("xor", algorithm="nsga2", population=200, generations=40)
    front = run.front()
    for member, fitness in zip(front["member"], front["fitness"], strict=True):
        errors = [run.policy_of(member)((a, b))[0] - (a ^ b) for a in (0, 1) for b in (0, 1)]
        assert 4 - numpy.square(errors).sum() == pytest.approx(fitness, abs=1e-4)
    with pytest.raises(ValueError, match="from 1 to"):
        run.policy_of(0)


def test_a_row_of_the_wrong_length_is_refused():
    with pytest.raises(ValueError, match="a row of 2 numbers"):
        evo.minimize(lambda x: x[0], [(0, 1)], objectives=["a", "b"])
    with pytest.raises(ValueError, match="list of names"):
        evo.minimize(lambda x: x[0], [(0, 1)], objectives="ab")


def test_an_empty_front_is_explained():
    with pytest.warns(UserWarning, match="objective that is NaN"):
        evo.minimize(lambda x: (x[0], numpy.nan), [(0, 1)], objectives=["a", "b"], generations=2)


def test_a_member_exports_with_its_objectives_and_constraints():
    run = evo.run("welded-beam", generations=20)
    row = pandas.DataFrame(run.front()).iloc[5]
    run.export("fifth.csv", member=row["member"])
    exported = pandas.read_csv("fifth.csv").iloc[0]
    assert list(exported[["f1", "f2", "weld"]]) == pytest.approx(list(row[["f1", "f2", "weld"]]))
    assert exported["weld within width"] == pytest.approx((row["weld"] - row["width"]) / 4.875)


def test_a_study_seeks_the_qd_score(program):
    options = "--vary", "sigma=0.001:0.1:log", "--trials", 3, "--seeds", 1, "--confirm", 1, "--generations", 5
    result = program("tune", "arm", *options, "-o", "study.evo")
    assert result["objective"] == "qd_score" and result["best"] > 100
    assert "Set floor" in program("tune", "sphere", "--algorithm", "map-elites", *options)


def test_a_sweep_compares_hypervolumes(program):
    result = program("sweep", "zdt1", "--vary", "mutations=0,1", "--seeds", 6, "--generations", 100, "-o", "sweep")
    without, usual = result["groups"]
    assert result["tested"] == "hypervolume" and usual["median_hypervolume"] > without["median_hypervolume"]
    assert usual["p"] < 0.01
