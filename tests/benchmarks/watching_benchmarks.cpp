#include "app/desktop/controller.h"
#include "app/desktop/display.h"
#include "gpu/core/algorithms.h"
#include "tests/benchmarks/benchmark.h"
#include "tests/benchmarks/median.h"
#include "ui/networks/network_ui.h"

#include <QApplication>

namespace evoscope {
namespace {

class Window final : public Benchmark {
public:
    Window() : Benchmark("window", "What an open window costs a run, and how long the window makes a user wait") {}

private:
    Json measure(const std::vector<Request>& requests) override
    {
        startWidgets(true);
        std::vector<double> ratios;
        double longestWait = 0;
        for (const Request& request : requests) {
            const auto secondsOf = [](auto work) {
                const Stopwatch stopwatch;
                work();
                return stopwatch.seconds();
            };
            Controller controller(request.device);
            controller.window().show();
            QApplication::processEvents();
            const double alone = secondsOf([&] { runInTerminal(request); });
            ratios.push_back(alone /
                             secondsOf([&] { longestWait = std::max(longestWait, watchToEnd(controller, request)); }));
        }
        return {{"speed_with_window", plainMedianOf(ratios)}, {"longest_wait_milliseconds", 1e3 * longestWait}};
    }

    static double watchToEnd(Controller& controller, const Request& request)
    {
        QEventLoop loop;
        QTimer pulse;
        Stopwatch sincePulse;
        double longestWait = 0;
        QObject::connect(&pulse, &QTimer::timeout, [&] {
            if (controller.front() && controller.front()->data->history.generations() > 0)
                longestWait = std::max(longestWait, sincePulse.seconds());
            sincePulse.restart();
            if (!controller.front() || controller.front()->status.state > RunState::Running)
                loop.quit();
        });
        pulse.start(2);
        controller.start(request, 0);
        loop.exec();
        return longestWait;
    }
};

class Scrub final : public Benchmark {
public:
    Scrub() : Benchmark("scrub", "Opening a finished run, and frames a second while scrubbing through it") {}

private:
    Json measure(const std::vector<Request>& requests) override
    {
        const Request& request = requests.front();
        const i64 generations = runInTerminal(request).generations;
        startWidgets(true);
        Controller controller;
        controller.window().show();
        Stopwatch stopwatch;
        controller.open(request.output);
        while (controller.front() && controller.front()->status.state == RunState::Loading)
            QApplication::processEvents(QEventLoop::WaitForMoreEvents);
        controller.window().repaint();
        const double opening = stopwatch.seconds();

        constexpr int frames = 100;
        stopwatch.restart();
        for (int frame = 1; frame <= frames; ++frame) {
            controller.window().playhead().moveTo(generations * frame / frames);
            QApplication::processEvents();
        }
        return {{"generations", generations},
                {"file_megabytes", double(file_size(request.output)) / 1e6},
                {"open_seconds", opening},
                {"frames_per_second", frames / stopwatch.seconds()}};
    }
};

class CrowdFrames final : public Benchmark {
public:
    CrowdFrames() : Benchmark("crowd", "Frames a second of the whole window at 1920x1080, over a crowd's episode") {}

private:
    Json measure(const std::vector<Request>& requests) override
    {
        runInTerminal(requests.front());
        startWidgets(true);
        Controller controller;
        MainWindow& window = controller.window();
        window.resize(1920, 1080);
        window.show();
        controller.open(requests.front().output, Trust::Given);
        while (!window.scene().snapshot() || !crowdOf(window.scene()) || !replayOf(window.scene()))
            QApplication::processEvents(QEventLoop::WaitForMoreEvents);

        constexpr int frames = 200;
        Scene scene = window.scene();
        const double seconds = episodeOf(scene).value_or(Episode()).seconds;
        const Stopwatch stopwatch;
        for (int frame = 0; frame < frames; ++frame) {
            scene.replaySeconds = seconds * frame / frames;
            window.freezeAt(scene);
            QApplication::processEvents();
        }
        return {{"members", crowdOf(scene)->figures.size()}, {"frames_per_second", frames / stopwatch.seconds()}};
    }
};

class AncestryCost final : public Benchmark {
public:
    AncestryCost() : Benchmark("ancestry", "The speed of --generations with ancestry, as a share of that without") {}

private:
    Json measure(const std::vector<Request>& requests) override
    {
        std::vector<double> ratios;
        for (const Request& request : requests) {
            const bool goesFirst = ratios.size() % 2 == 0;
            const double ratio = secondsOf(request, !goesFirst) / secondsOf(request, goesFirst);
            ratios.push_back(goesFirst ? ratio : 1 / ratio);
        }
        return {{"speed_with_ancestry", plainMedianOf(ratios)}};
    }

    static double secondsOf(const Request& request, bool keepsAncestry)
    {
        const auto [setup, rules, stop] = makePlan(request);
        const auto evolution = createEvolution(setup.spec.algorithm, setup.problem, setup.spec.settings,
                                               openDevice(request.device).stream);
        if (!keepsAncestry)
            evolution->skipAncestry();
        const Stopwatch stopwatch;
        for (i64 left = rules.generations.value_or(100); left > 0;)
            left -= std::ssize(evolution->advance(left, {Target::Kind::None}));
        return stopwatch.seconds();
    }
};

class RemoteLink final : public Benchmark {
public:
    RemoteLink() : Benchmark("remote", "The bytes a second that a remote run sends, and how soon it answers Pause") {}

    void declare(Arguments& arguments) override
    {
        Benchmark::declare(arguments);
        arguments.option("--via", "COMMAND", m_via, "As for evoscope run; by default the evoscope on the PATH");
    }

private:
    Json measure(const std::vector<Request>& requests) override
    {
        const Request& request = requests.front();
        const Path log = Path(request.output).replace_extension(".log");
        Computer computer = Computer::of({}, m_via);
        computer.command.insert(computer.command.begin(), {"sh", "-c", R"("$@" | tee -a "$0")", log});
        const auto channel = openRemoteChannel(computer, [] {});
        RunStatus status;
        const auto awaitThat = [&](const std::function<bool()>& condition) {
            while (!condition()) {
                channel->awaitEvent();
                status = channel->receive().value_or(RunEvent()).status.value_or(status);
                if (status.state > RunState::Paused)
                    throw InputError("The run ended too soon. Give it --target none --seconds 60.");
            }
        };
        channel->send(command::SetDevice{request.device});
        channel->send(command::Start{request});

        std::vector<double> rates;
        std::vector<double> waits;
        for (int round = 0; round < 5; ++round) {
            awaitThat([&] { return status.state == RunState::Running; });
            const auto before = double(file_size(log));
            Stopwatch stopwatch;
            awaitThat([&] { return stopwatch.seconds() > 2; });
            rates.push_back((double(file_size(log)) - before) / stopwatch.seconds() / 1e6);
            stopwatch.restart();
            channel->send(command::Pause());
            awaitThat([&] { return status.state == RunState::Paused; });
            waits.push_back(stopwatch.seconds());
            channel->send(command::Continue());
        }
        return {{"most_megabytes_per_second", std::ranges::max(rates)},
                {"longest_pause_seconds", std::ranges::max(waits)}};
    }

    std::string m_via = "env";
};

}

std::vector<std::shared_ptr<Command>> watchingBenchmarks()
{
    return {std::make_shared<Window>(), std::make_shared<Scrub>(), std::make_shared<CrowdFrames>(),
            std::make_shared<AncestryCost>(), std::make_shared<RemoteLink>()};
}

}
