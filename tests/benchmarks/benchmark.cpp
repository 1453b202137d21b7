// Measures through the same code that the program runs. docs/performance.md has the commands and their results.

#include "tests/benchmarks/benchmark.h"

#include "app/desktop/display.h"
#include "gpu/networks/family.h"
#include "tests/benchmarks/median.h"
#include "tests/benchmarks/tuning_benchmark.h"

namespace evoscope {
namespace {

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
        std::vector<double> each; // Snapshots have a head start of 10 ms, which weighs on the mean of a short run.
        Statistics first;
        Statistics last;
        for (const Request& request : requests) {
            runInTerminal(request);
            const std::vector<Statistics> history = RunReader(request.output).history();
            if (history.size() < 2)
                throw InputError("The run ended before its second generation.");
            for (std::size_t row = 1; row < history.size(); ++row)
                each.push_back(1e3 * (history[row].seconds - history[row - 1].seconds));
            first = history.front();
            last = history.back();
            milliseconds.push_back(1e3 * (last.seconds - first.seconds) / (last.generation - 1));
        }
        return {{"generations", last.generation},
                {"milliseconds", plainMedianOf(milliseconds)},
                {"median_milliseconds", plainMedianOf(each)},
                {"first_seconds", first.seconds},
                {"first_mean", first.mean},
                {"best", last.best},
                {"neurons", last.*neuronsColumn},
                {"connections", last.*connectionsColumn}};
    }
};

}
}

int main(int count, char** arguments)
{
    using namespace evoscope;
    std::vector<std::shared_ptr<Command>> commands = watchingBenchmarks();
    commands.insert(commands.begin(), {std::make_shared<Solve>(), std::make_shared<Speed>(), tuningBenchmark()});
    const int status = dispatch("evoscope_benchmark", commands, count, arguments);
    stopWidgets();
    return status;
}
