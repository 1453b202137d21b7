import traceback

import evoscope as evo
import numpy
import pytest


def bowl(x):
    return ((x - 1.5) ** 2).sum(axis=-1)


@pytest.mark.parametrize("algorithm", ["cmaes", "de"])
def test_a_batch_gives_the_run_that_single_points_do(algorithm):
    runs = [
        evo.minimize(bowl, [(-5, 5)] * 4, algorithm=algorithm, target=1e-9, vectorized=each) for each in (False, True)
    ]
    assert list(runs[0].history["best"]) == list(runs[1].history["best"])
    assert runs[0].solution == pytest.approx([1.5] * 4, abs=1e-3)


def test_variables_keep_their_names_and_kinds():
    seen = []
    bounds = {"count": (1, 9, "int"), "rate": (1e-4, 1, "log")}
    run = evo.minimize(
        lambda x: seen.append(x) or (x[0] - 4) ** 2 + numpy.log10(x[1] * 100) ** 2, bounds, evaluations=900
    )
    assert run.summary["variables"] == pytest.approx({"count": 4, "rate": 0.01}, rel=1e-2)
    assert len(seen) == run.summary["evaluations"]
    assert all(x[0] in range(1, 10) and 1e-4 <= x[1] <= 1 for x in seen)


def test_an_exception_reaches_the_caller_and_the_run_goes_on_as_if_whole(program):
    calls = []

    def fragile(x):
        calls.append(1)
        if len(calls) == 20:
            raise ZeroDivisionError("mine")
        return bowl(x)

    with pytest.raises(ZeroDivisionError, match="mine") as caught:
        evo.minimize(fragile, [(-5, 5)] * 3, vectorized=True, generations=40, output="cut.evo")
    assert "in fragile" in "".join(traceback.format_exception(caught.value))
    assert program("info", "cut.evo")["generations"] == 19
    assert "needs its Python function" in program("resume", "cut.evo")
    with pytest.raises(ValueError, match="needs its Python function"):
        evo.resume("cut.evo")
    whole = evo.minimize(bowl, [(-5, 5)] * 3, vectorized=True, generations=40)
    assert list(evo.resume("cut.evo", bowl).history["best"]) == list(whole.history["best"])


@pytest.mark.parametrize(
    ("function", "bounds", "keys", "kind", "words"),
    [
        (lambda x: None, [(0, 1)], {}, TypeError, "real numbers"),
        (lambda x: x, [(0, 1)] * 2, {}, ValueError, "one number for each"),
        (lambda x: x.sum(), [(0, 1)] * 2, {"vectorized": True}, ValueError, "one number for each"),
        (bowl, [(1, 0)], {}, ValueError, "from a lower to a higher"),
        (bowl, [(0, numpy.inf)], {}, ValueError, "bounds"),
        (bowl, (0, 1), {}, ValueError, "for each variable"),
        (bowl, [], {}, ValueError, "at least one"),
        (3, [(0, 1)], {}, TypeError, "callable"),
    ],
)
def test_bad_functions_and_bounds_are_named(function, bounds, keys, kind, words):
    with pytest.raises(kind, match=words):
        evo.minimize(function, bounds, generations=2, **keys)


@pytest.mark.parametrize(("algorithm", "generations", "error"), [("cmaes", 300, 1e-3), ("es", 300, 0.05)])
def test_a_search_finds_the_minimum(algorithm, generations, error):
    search = evo.Search(algorithm, dimensions=12)
    for _ in range(generations):
        samples = search.ask()
        search.tell(numpy.where(samples[:, 0] < -3, numpy.nan, 1e9 + bowl(samples.astype(float)) * 1e3))
    assert search.mean == pytest.approx([1.5] * 12, abs=error)


def test_samples_stay_as_they_were_asked():
    search = evo.Search("es", start=[1, 2, 3], population=1000, sigma=0.5)
    first = search.ask()
    kept = first.copy()
    assert (search.ask() == kept).all()
    assert first.mean(axis=0) == pytest.approx([1, 2, 3], abs=1e-4)
    assert first.std(axis=0) == pytest.approx([0.5] * 3, rel=0.15)
    search.tell(bowl(first))
    assert (search.ask() != kept).all()
    del search
    assert (first == kept).all()


def test_a_search_refuses_what_does_not_fit():
    search = evo.Search("cmaes", 3)
    with pytest.raises(ValueError, match="ask"):
        search.tell(numpy.zeros(search.population))
    search.ask()
    with pytest.raises(ValueError, match="one for each sample"):
        search.tell([1, 2])
    for arguments, keys, words in [
        (("neat", 3), {}, "cmaes, es"),
        (("es", 3), {"sgima": 1}, "sigma"),
        (("es", 0), {}, "dimensions"),
    ]:
        with pytest.raises(ValueError, match=words):
            evo.Search(*arguments, **keys)


@pytest.mark.parametrize("device", ["cpu", "cuda"])
@pytest.mark.parametrize("library", ["torch", "jax"])
def test_other_libraries_arrays_give_the_search_that_numpys_do(library, device):
    pytest.importorskip(library)
    try:
        theirs, ours = (evo.Search("es", 20, device=device, arrays=each) for each in (library, "numpy"))
    except RuntimeError as error:
        pytest.skip(str(error))
    for _ in range(30):
        theirs.tell(theirs.ask()[:, 3] * 2)
        ours.tell(ours.ask()[:, 3] * 2)
    assert (theirs.mean == ours.mean).all() and ours.mean[3] < -0.5
