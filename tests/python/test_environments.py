import evoscope as evo
import gymnasium
import numpy
import pytest


class Guess(gymnasium.Env):
    """Every step pays 1, less the error of the action. Episodes last 2 to 5 steps, and half of them are truncated."""

    observation_space = gymnasium.spaces.Box(-1, 1, (1,))
    action_space = gymnasium.spaces.Box(-3, 3, (1,))

    def reset(self, *, seed=None, options=None):
        super().reset(seed=seed)
        self.left, self.truncates = self.np_random.integers(2, 6), self.np_random.random() < 0.5
        self.seen = self.np_random.uniform(-1, 1, 1).astype(numpy.float32)
        return self.seen, {}

    def step(self, action):
        assert self.left > 0 and self.action_space.contains(action)
        self.left -= 1
        is_over = self.left == 0
        return (
            self.seen,
            1 - abs(action[0] - self.seen[0]),
            is_over and not self.truncates,
            is_over and self.truncates,
            {},
        )


def guesses(count, mode="NextStep", kind=Guess):
    return gymnasium.vector.SyncVectorEnv([kind] * count, autoreset_mode=mode)


def returns_of(policy, env, episodes):
    totals = []
    for seed in range(episodes):
        observation, total, is_over = env.reset(seed=seed)[0], 0, False
        while not is_over:
            observation, reward, terminated, truncated, _ = env.step(policy(observation))
            total, is_over = total + reward, terminated or truncated
        totals.append(total)
    return totals


@pytest.mark.parametrize("algorithm", ["neat", "es", "cmaes"])
def test_neither_the_mode_of_resetting_nor_the_count_of_copies_changes_training(algorithm):
    histories = [
        evo.run(guesses(count, mode), algorithm=algorithm, population=20, episodes=3, generations=5).history
        for count, mode in [(16, "NextStep"), (16, "SameStep"), (16, "Disabled"), (7, "NextStep")]
    ]
    for history in histories[1:]:
        for column in ("mean", "best", "steps"):
            assert list(history[column]) == list(histories[0][column])
    assert 2 * 300 <= histories[0]["steps"][-1] <= 5 * 300


def test_the_champion_balances_gymnasiums_own_cartpole():
    run = evo.run(gymnasium.make_vec("CartPole-v1", 128), episodes=2, generations=200, output="pole.evo")
    assert (run.summary["stopped"], run.summary["population"]) == ("target", 128)
    assert numpy.mean(returns_of(evo.load("pole.evo").policy, gymnasium.make("CartPole-v1"), 20)) > 440


def test_a_policy_returns_actions_in_their_own_range():
    run = evo.run(guesses(32), algorithm="cmaes", hidden=None, episodes=4, generations=40)
    assert run.policy([0.5]) == pytest.approx([0.5], abs=0.1)


def test_discrete_observations_are_one_hot():
    run = evo.run(gymnasium.make_vec("FrozenLake-v1", 64, is_slippery=False), generations=100, weight_spread=2)
    assert returns_of(run.policy, gymnasium.make("FrozenLake-v1", is_slippery=False), 1) == [run.best]


def test_a_failing_environment_loses_nothing(program):
    class Fragile(Guess):
        steps = 0

        def step(self, action):
            Fragile.steps += 1
            if Fragile.steps == 700:
                raise OSError("mine")
            return super().step(action)

    with pytest.raises(OSError, match="mine"):
        evo.run(guesses(16, kind=Fragile), population=16, generations=12, output="cut.evo")
    assert 0 < program("info", "cut.evo")["generations"] < 12
    with pytest.raises(ValueError, match="other observations"):
        evo.resume("cut.evo", gymnasium.make_vec("CartPole-v1", 16))
    whole = evo.run(guesses(16), population=16, generations=12)
    assert list(evo.resume("cut.evo", guesses(16)).history["mean"]) == list(whole.history["mean"])


def test_a_single_environment_is_refused():
    with pytest.raises(TypeError, match="make_vec"):
        evo.run(gymnasium.make("CartPole-v1"))
