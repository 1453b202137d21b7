"""Records the runs of neat-python."""

import graphlib
import warnings
from collections.abc import Sequence
from typing import Any

from evoscope import _core
from evoscope._recorder import Recorder
from evoscope._request import StrPath

ACTIVATIONS = {name: name for name in _core.activations} | {"gauss": "gaussian", "sin": "sine"}


class NeatReporter:
    """population.add_reporter(NeatReporter("xor.evo")). `options` are a Recorder's force and watch."""

    def __init__(self, path: StrPath | None, **options: Any) -> None:
        self._recorder = None if path is None else Recorder(path, library="neat-python", maximize=True, **options)

    def post_evaluate(self, config: Any, population: dict[int, Any], species: Any, best_genome: Any) -> None:
        if self._recorder:
            genomes = list(population.values())
            self._recorder.add(
                [genome.fitness for genome in genomes],
                networks=Graphs(genomes, config.genome_config),
                species=[species.get_species_id(key) - 1 for key in population],
            )

    def close(self) -> None:
        """Completes the file. The end of the program does too."""
        if self._recorder:
            self._recorder.close()

    def __reduce__(self) -> tuple[Any, ...]:
        """neat-python's checkpoints pickle their reporters. Such a copy records nothing."""
        return NeatReporter, (None,)

    def _ignore(self, *_: Any) -> None:
        pass

    start_generation = end_generation = post_reproduction = complete_extinction = _ignore
    found_solution = species_stagnant = info = _ignore


class Graphs(Sequence[Any]):
    """Converts only the genomes that are asked for."""

    def __init__(self, genomes: list[Any], config: Any) -> None:
        self._genomes, self._config = genomes, config

    def __len__(self) -> int:
        return len(self._genomes)

    def __getitem__(self, index: Any) -> Any:
        genome, config = self._genomes[index], self._config
        known = {*config.input_keys, *genome.nodes}
        links = [link for link in genome.connections.values() if known.issuperset(link.key)]
        # Evoscope computes outputs last, so one that feeds other neurons becomes a hidden neuron and a copy of it.
        feeding = (
            {link.key[0] for link in links if link.enabled} & set(config.output_keys) if config.feed_forward else set()
        )

        neurons = [{"id": key, "role": "input"} for key in config.input_keys]
        neurons += [
            neuron_of(key, genome.nodes[key], "hidden")
            for key in order_of(genome, links, config.feed_forward)
            if key in feeding or key not in config.output_keys
        ]
        neurons += [
            {"id": ("copy", key), "role": "output"} if key in feeding else neuron_of(key, genome.nodes[key], "output")
            for key in config.output_keys
        ]
        connections = [
            {"from": link.key[0], "to": link.key[1], "weight": link.weight, "enabled": link.enabled} for link in links
        ]
        connections += [{"from": key, "to": ("copy", key), "weight": 1.0} for key in feeding]
        return {"neurons": neurons, "connections": connections}


def order_of(genome: Any, links: list[Any], is_feed_forward: bool) -> list[int]:
    if not is_feed_forward:
        return sorted(genome.nodes)
    sorter: graphlib.TopologicalSorter[int] = graphlib.TopologicalSorter(dict.fromkeys(genome.nodes, ()))
    for link in links:
        if link.enabled and link.key[0] in genome.nodes:
            sorter.add(link.key[1], link.key[0])
    try:
        return list(sorter.static_order())
    except graphlib.CycleError:  # neat-python leaves such a loop out, and recording must not end its run.
        return sorted(genome.nodes)


def neuron_of(key: int, node: Any, role: str) -> dict[str, Any]:
    if node.activation not in ACTIVATIONS or node.aggregation != "sum":
        warnings.warn(
            f"Evoscope has no neuron of {node.aggregation} and {node.activation}, and records the nearest that it has. "
            "The recorded networks will compute other outputs than yours.",
            stacklevel=1,
        )
    activation = ACTIVATIONS.get(node.activation, "identity")
    return {"id": key, "role": role, "bias": node.bias, "response": node.response, "activation": activation}
