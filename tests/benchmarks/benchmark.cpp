// Measures through the same code that the program runs. docs/performance.md has the commands and their results.

#include "app/cli/options.h"
#include "app/desktop/controller.h"
#include "app/desktop/display.h"
#include "app/io/json.h"
#include "app/service/run.h"
#include "gpu/core/algorithms.h"
#include "gpu/networks/family.h"
#include "tests/benchmarks/median.h"
#include "tests/benchmarks/tuning_benchmark.h"

#include <QApplication>
#include <QTemporaryDir>
#include <fmt/format.h>
#include <numeric>

namespace evoscope {
namespace {

class Benchmark : public Command {
public:
    using Command::Command;

    void declare(Arguments& arguments) override
    {
        arguments.positional("INPUT", m_request.input, "As for evoscope run");
        arguments.option("--algorithm", "NAME", m_request.algorithm, "As for evoscope run");
        arguments.option("--seeds", "N", m_seeds, "Repeat with seeds 1 to N");
        arguments.option("--config", "FILE", m_config, "As for evoscope run");
        m_settings.declare(arguments);
        m_device.declare(arguments);
        m_stop.declare(arguments);
    }

    int execute() final
    {
        m_request.config = m_config;
        m_request.settings = m_settings.settings();
        m_request.stop = m_stop.settings();
        m_request.device = m_device.request();
        m_request.output = m_folder.filePath("run.evo").toStdString();
        const Setup setup = makePlan(m_request).setup;
        Json json{{"problem", setup.problem.name},
                  {"algorithm", setup.spec.algorithm},
                  {"population", std::stoi(setup.spec.settings.at("population"))},
                  {"device", openDevice(m_request.device).stream->device().name}};
        std::vector<Request> requests(wholeNumber("--seeds", m_seeds, 1, 10'000), m_request);
        for (std::size_t index = 0; index < requests.size(); ++index)
            requests[index].settings.emplace("seed", std::to_string(index + 1));
        json.update(measure(requests));
        fmt::print("{}\n", toText(json));
        return exit_status::done;
    }

protected:
    static Manifest runInTerminal(const Request& request)
    {
        const Plan plan = makePlan(request);
        Run run(plan.setup, request.device);
        run.keep(request.output);
        run.setRules(plan.rules);
        while (run.reasonToStop().empty())
            run.advance();
        run.rest(run.reasonToStop());
        return run.manifest();
    }

private:
    virtual Json measure(const std::vector<Request>& requests) = 0;

    Request m_request;
    std::string m_config;
    std::string m_seeds = "1";
    SettingOptions m_settings;
    DeviceOptions m_device;
    StopOptions m_stop;
    QTemporaryDir m_folder;
};

class Solve final : public Benchmark {
public:
    Solve()
        : Benchmark("", "The time and the evaluations that runs need to reach their target. A miss counts as for ever.")
    {
    }

private:
    Json measure(const std::vector<Request>& requests) override
    {
        std::vector<double> seconds;
        std::vector<double> generations;
        std::vector<double> bests;
        double evaluations = 0;
        int reached = 0;
        for (const Request& request : requests) {
            const Manifest end = runInTerminal(request);
            reached += end.stopped == stopped::target;
            seconds.push_back(end.stopped == stopped::target ? std::round(end.seconds * 1e4) / 1e4 : INFINITY);
            generations.push_back(double(end.generations));
            bests.push_back(end.best);
            evaluations += double(end.evaluations);
        }
        Json json{{"seeds", requests.size()},
                  {"reached", reached},
                  {"median_seconds", plainMedianOf(seconds)},
                  {"median_generations", plainMedianOf(generations)},
                  {"evaluations_per_success", std::round(evaluations / reached)},
                  {"median_best", plainMedianOf(bests)}};
        if (requests.size() <= 10)
            json.update({{"seconds", seconds}, {"bests", bests}});
        return json;
    }
};

class Speed final : public Benchmark {
public:
    Speed() : Benchmark("speed", "Milliseconds a generation, after the first, with pictures and the run file") {}

private:
    Json measure(const std::vector<Request>& requests) override
    {
        std::vector<double> milliseconds;
        Statistics first;
        Statistics last;
        for (const Request& request : requests) {
            runInTerminal(request);
            const std::vector<Statistics> history = RunReader(request.output).history();
            if (history.size() < 2)
                throw InputError("The run ended before its second generation.");
            first = history.front();
            last = history.back();
            milliseconds.push_back(1e3 * (last.seconds - first.seconds) / (last.generation - 1));
        }
        return {{"generations", last.generation},
                {"milliseconds", plainMedianOf(milliseconds)},
                {"first_seconds", first.seconds},
                {"first_mean", first.mean},
                {"best", last.best},
                {"neurons", last.*neuronsColumn},
                {"connections", last.*connectionsColumn}};
    }
};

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

}
}

int main(int count, char** arguments)
{
    using namespace evoscope;
    const int status = dispatch("evoscope_benchmark",
                                {std::make_shared<Solve>(), std::make_shared<Speed>(), std::make_shared<Window>(),
                                 std::make_shared<Scrub>(), tuningBenchmark()},
                                count, arguments);
    stopWidgets();
    return status;
}
