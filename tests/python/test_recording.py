import pickle
import random
import time
from pathlib import Path

import cma
import evoscope as evo
import neat
import numpy
import pandas
import pytest

CASES = [(0.0, 0.0), (0.0, 1.0), (1.0, 0.0), (1.0, 1.0)]


def test_pycmas_run_is_kept_even_far_outside_its_first_generation(program):
    search = cma.CMAEvolutionStrategy([0.0] * 4, 0.1, {"seed": 1, "verbose": -9})
    medians = []
    with evo.Recorder("theirs.evo", library="pycma") as recorder:
        for _ in range(81):
            points = search.ask()
            scores = [((point - 30) ** 2).sum() for point in points]
            search.tell(points, scores)
            recorder.add(scores, vectors=points)
            medians.append(sorted(scores)[4])
    run = evo.load("theirs.evo")
    assert (run.best, run.summary["evaluations"]) == (search.best.f, search.countevals)
    assert run.solution == pytest.approx(search.best.x, abs=1e-9)
    assert list(run.history["median"]) == medians
    assert "another library" in program("resume", "theirs.evo", "--generations", 99)
    evo.minimize(lambda x: ((x - 30) ** 2).sum(), [(0, 50)] * 4, generations=20, output="ours.evo")
    assert "file" in program("export", "theirs.evo", "ours.evo", "-o", "both.csv")


def test_a_file_can_be_followed_and_needs_only_scores():
    with evo.Recorder("scores.evo", maximize=True) as recorder:
        recorder.add([1, numpy.nan, 3])
        recorder.add([2, 0])
        for _ in range(200):
            time.sleep(0 if evo.load("scores.evo").summary["generations"] == 2 else 0.05)
        assert evo.load("scores.evo").summary["running"]
    run = evo.load("scores.evo")
    assert (list(run.history["best"]), list(run.history["mean"]), run.summary["running"]) == ([3, 3], [2, 1], False)


def test_a_frames_members_go_by_position_and_each_variable_keeps_its_scale():
    frame = pandas.DataFrame([[2e-9, 1e9], [1.234567e-9, 2e9]], index=[1, 0])
    with evo.Recorder("frame.evo") as recorder:
        recorder.add([2, 1], vectors=frame)
    assert evo.load("frame.evo").solution == pytest.approx([1.234567e-9, 2e9], rel=1e-12, abs=0)


def test_tours_are_checked_and_a_bad_generation_adds_nothing():
    with evo.Recorder("tours.evo", stops=[[0, 0], [1, 0], [1, 1], [0, 1]]) as recorder:
        recorder.add([4.83, 4], tours=[[0, 2, 1, 3], [3, 2, 1, 0]])
        for scores, keys in [
            ([1], {"tours": [[0, 0, 1, 2]]}),
            ([1, 2], {"tours": [[0, 1, 2, 3]]}),
            ([1], {"vectors": [[1]]}),
            ([], {}),
        ]:
            with pytest.raises(ValueError):
                recorder.add(scores, **keys)
        recorder.add([4.83], tours=[[0, 2, 1, 3]])
    run = evo.load("tours.evo")
    assert (run.best, list(run.solution), run.summary["generations"]) == (4, [3, 2, 1, 0], 2)


@pytest.mark.parametrize("seed", range(3))
def test_neat_pythons_networks_compute_the_same_here(seed):
    random.seed(seed)
    path = Path(__file__).parents[2] / "resources/python/xor.cfg"
    config = neat.Config(
        neat.DefaultGenome, neat.DefaultReproduction, neat.DefaultSpeciesSet, neat.DefaultStagnation, path
    )
    config.no_fitness_termination = True

    def evaluate(genomes, config):
        for _, genome in genomes:
            network = neat.nn.FeedForwardNetwork.create(genome, config)
            genome.fitness = 4 - sum((network.activate(case)[0] - (case[0] != case[1])) ** 2 for case in CASES)

    population, reporter, statistics = neat.Population(config), evo.NeatReporter("xor.evo"), neat.StatisticsReporter()
    population.add_reporter(reporter)
    population.add_reporter(statistics)
    population.run(evaluate, 25)
    assert isinstance(pickle.loads(pickle.dumps(reporter)), evo.NeatReporter)
    reporter.close()

    run = evo.load("xor.evo")
    assert list(run.history["mean"]) == pytest.approx(statistics.get_fitness_mean())
    assert list(run.history["diversity"]) == [numpy.count_nonzero(sizes) for sizes in statistics.get_species_sizes()]
    fitness = 4 - sum((run.policy(case)[0] - (case[0] != case[1])) ** 2 for case in CASES)
    assert fitness == pytest.approx(run.best, abs=1e-4) and run.best == statistics.best_genome().fitness


def test_a_refused_first_generation_leaves_no_file():
    with evo.Recorder("late.evo", bounds=[(0, 9)] * 3) as recorder:
        with pytest.raises(ValueError, match="3 numbers"):
            recorder.add([1, 2], vectors=[[1, 2], [3, 4]])
        assert not Path("late.evo").exists()
        recorder.add([1, 2], vectors=[[1, 2, 3], [4, 5, 6]])
    assert list(evo.load("late.evo").solution) == pytest.approx([1, 2, 3])
