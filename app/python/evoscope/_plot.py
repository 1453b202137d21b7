"""A run's history beside its solution, in Matplotlib."""

from typing import Any

import numpy
from matplotlib import pyplot

from evoscope import _core


def plot_run(run: Any, record: _core.RunRecord) -> Any:
    figure, (left, right) = pyplot.subplots(1, 2, figsize=(10, 4), layout="constrained")
    figure.suptitle(run.summary["problem"], parse_math=False)
    history = run.history
    if "top5" in history and "top95" in history:
        left.fill_between(history["generation"], history["top5"], history["top95"], alpha=0.2, label="5% to 95%")
    left.plot(history["generation"], history["mean"], label="mean")
    left.plot(history["generation"], history["best"], label="best")
    left.set_xlabel("Generation")
    left.set_ylabel(record.score_title, parse_math=False)
    if record.family == "functions" and (history["best"] > 0).all():
        left.set_yscale("log")
    left.locator_params(axis="x", integer=True)
    left.legend(frameon=False, ncols=3, loc="lower center", bbox_to_anchor=(0.5, 1))

    if "qd_score" in history:
        plot_variety(right, run.archive(), "cell")
    elif "hypervolume" in history:
        plot_variety(right, run.front(), "")
    elif record.family == "functions":
        plot_point(right, run.summary.get("variables", {}))
    elif record.family == "networks":
        plot_network(right, run.solution)
    else:
        plot_routes(right, *record.trips(None, None))
    return figure


def plot_variety(axes: Any, columns: dict[str, Any], after_descriptors: str) -> None:
    """The first two measures, or an archive's only descriptor and the score. The best are drawn last."""
    across, up = ("score" if name == after_descriptors else name for name in list(columns)[1:3])
    if after_descriptors:
        dots = axes.scatter(columns[across][::-1], columns[up][::-1], c=columns["score"][::-1], s=12)
        axes.figure.colorbar(dots, label="score")
    else:
        axes.scatter(columns[across], columns[up], s=12)
    axes.set_title("The archive" if after_descriptors else "The front")
    axes.set_xlabel(across, parse_math=False)
    axes.set_ylabel(up, parse_math=False)


def plot_point(axes: Any, variables: dict[str, float]) -> None:
    axes.bar(range(len(variables)), list(variables.values()))
    if len(variables) <= 20:
        axes.set_xticks(range(len(variables)), list(variables), parse_math=False)
    axes.set(title="The best point", visible=bool(variables))


def plot_routes(axes: Any, trips: list[Any], places: Any, is_geographic: bool) -> None:
    if len(places) == 0:  # A matrix has no places.
        axes.set_visible(False)
        return
    for trip in trips:
        axes.plot(*places[trip].T, linewidth=1, marker="." if len(places) <= 1000 else "")
    axes.set(title="The best route" + "s" * (len(trips) > 1))
    axes.set_aspect(1 / numpy.cos(numpy.radians(places[:, 1].mean())) if is_geographic else 1)


def plot_network(axes: Any, network: dict[str, Any]) -> None:
    if network["kind"] == "dense":
        weights = numpy.array(network["layers"][0]["weights"])
        axes.imshow(weights, cmap="RdBu", vmin=-abs(weights).max(), vmax=abs(weights).max(), aspect="auto")
        axes.set(title="The first layer's weights", xlabel="Neuron", ylabel="Input")
        return
    links = [link for link in network["connections"] if link["enabled"]]
    depths = {neuron["id"]: int(neuron["role"] != "input") for neuron in network["neurons"]}
    for link in links:  # They are listed in the order of evaluation.
        if not link["recurrent"]:
            depths[link["to"]] = max(depths[link["to"]], depths[link["from"]] + 1)
    last = max(depths.values())
    depths |= {neuron["id"]: last for neuron in network["neurons"] if neuron["role"] == "output"}
    columns = {depth: [each for each in depths if depths[each] == depth] for depth in set(depths.values())}
    places = {each: (depth, -(row + 0.5) / len(ids)) for depth, ids in columns.items() for row, each in enumerate(ids)}
    for link in links:
        ends = numpy.array([places[link["from"]], places[link["to"]]])
        axes.plot(*ends.T, color="C0" if link["weight"] > 0 else "C3", linewidth=min(0.3 + abs(link["weight"]) / 2, 3))
    axes.scatter(*numpy.array(list(places.values())).T, s=120, color="white", edgecolor="black", zorder=2)
    axes.set_title("The champion")
    axes.set_axis_off()
