#include "gpu/core/text.h"
#include "gpu/tasks/acrobot.h"
#include "gpu/tasks/cart_pole.h"
#include "gpu/tasks/double_pole.h"
#include "gpu/tasks/mountain_car.h"
#include "gpu/tasks/pendulum.h"
#include "tests/support.h"

#include <set>

namespace evoscope {

class TasksTest : public QObject {
    Q_OBJECT

    /// Replays each recorded step from its own state. A task's state is its first floats, in the files' order.
    template <class Rules>
    static void compareWithRecording(const std::string& name, std::vector<float> (*outputsFor)(float action))
    {
        for (const char* ending : {".csv", "-scripted.csv"}) {
            const std::vector<std::string> lines =
                split(trimmed(readFile(referenceData("control/" + name + ending))), '\n');
            const auto header = split(lines.front(), ',');
            const auto states = std::size_t(std::ranges::find(header, "action") - header.begin() - 2);
            QVERIFY(lines.size() > 40);
            for (const std::string& line : std::span(lines).subspan(1)) {
                std::vector<float> cells;
                for (const std::string& cell : split(line, ','))
                    cells.push_back(float(parseReal(cell).value_or(NAN)));
                Rules task{};
                std::memcpy(static_cast<void*>(&task), &cells[2], states * sizeof(float));
                const Step step = task.step(outputsFor(cells[2 + states]).data());

                std::vector<float> found(states + inputCount<Rules>);
                std::memcpy(found.data(), &task, states * sizeof(float));
                task.observe(&found[states]);
                found.insert(found.end(), {step.reward, float(step.done)});
                const auto isClose = [](float a, float b) { return std::abs(a - b) <= 2e-5 * (1 + std::abs(b)); };
                QVERIFY2(std::ranges::equal(found, std::span(cells).subspan(3 + states), isClose), line.c_str());
            }
        }
    }

private Q_SLOTS:
    void cartPoleFollowsGymnasium()
    {
        REQUIRE_REFERENCE_DATA();
        compareWithRecording<CartPole>("CartPole-v1", [](float action) { return std::vector{action}; });
    }

    void theOtherTasksFollowGymnasium()
    {
        REQUIRE_REFERENCE_DATA();
        const auto oneOfThree = [](float action) {
            return std::vector{float(action == 0), float(action == 1), float(action == 2)};
        };
        compareWithRecording<Acrobot>("Acrobot-v1", oneOfThree);
        compareWithRecording<MountainCar>("MountainCar-v0", oneOfThree);
        compareWithRecording<MountainCarContinuous>("MountainCarContinuous-v0",
                                                    [](float action) { return std::vector{(action + 1) / 2}; });
        compareWithRecording<Pendulum>("Pendulum-v1", [](float action) { return std::vector{(action + 2) / 4}; });
    }

    void theDoublePoleMeetsItsRegressionValues()
    {
        Start start;
        DoublePole falling{};
        falling.reset(start);
        int steps = 1;
        while (!falling.push(0.5f))
            ++steps;
        QCOMPARE(steps, 23);

        DoublePole shaken{};
        shaken.reset(start);
        for (int step = 0; step < 10; ++step)
            shaken.push(step % 2 ? 0.45f : 0.55f);
        const std::array expected{0.000923448, -0.010585808, 0.089989088, 0.239172136, -0.042550440, -0.320233455};
        for (std::size_t i = 0; i < expected.size(); ++i)
            QVERIFY(std::abs(shaken.state[i] - expected[i]) < 1e-5);
    }

    void theBlindTaskHas625DistinctStarts()
    {
        std::set<std::array<float, 4>> starts;
        for (int episode = 1; episode <= 625; ++episode) {
            Start start{episode, true};
            DoublePoleBlind task{};
            task.reset(start);
            starts.insert({task.state[0], task.state[1], task.state[2], task.state[3]});
        }
        QCOMPARE(starts.size(), 625U);
        QCOMPARE(starts.begin()->at(0), -0.9f * 2.16f);
        QCOMPARE(std::next(starts.begin())->at(3), -0.5f * 0.15009752f);
    }

    void cartPoleEndsWithItsTrack()
    {
        const float push = 1;
        QVERIFY((CartPole{2.39f, 1, 0, 0}).step(&push).done);
        QVERIFY(!(CartPole{2.37f, 1, 0, 0}).step(&push).done);
    }
};

EVOSCOPE_SUITE("tasks", TasksTest)

}

#include "tasks_test.moc"
