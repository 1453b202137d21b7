#include "tests/benchmarks/tuning_benchmark.h"

#include "app/cli/options.h"
#include "app/io/json.h"
#include "gpu/core/devices.h"
#include "gpu/core/errors.h"
#include "gpu/core/stopwatch.h"
#include "gpu/tuning/gaussian_process.h"
#include "gpu/tuning/improvement.h"
#include "tests/benchmarks/median.h"
#include "tests/benchmarks/test_functions.h"

#include <fmt/format.h>

namespace evoscope {
namespace {

/// After a first call, which loads kernels and allocates.
double medianSecondsOf(int repeats, const auto& work)
{
    work();
    std::vector<double> seconds;
    for (int repeat = 0; repeat < repeats; ++repeat) {
        const Stopwatch stopwatch;
        work();
        seconds.push_back(stopwatch.seconds());
    }
    return plainMedianOf(seconds);
}

class TuningBenchmark final : public Command {
public:
    TuningBenchmark() : Command("tuning", "How fast the tuner proposes trials, and how good they are") {}

    void declare(Arguments& arguments) override
    {
        arguments.positional("MODE", m_mode, "speed or regret");
        arguments.option("--samples", "N", m_samples, "Of q-EI, for speed");
        arguments.option("--seeds", "N", m_seeds, "Measure regret with seeds 1 to N");
        m_device.declare(arguments);
    }

    int execute() override
    {
        if (m_mode != "speed" && m_mode != "regret")
            throw InputError("The mode is speed or regret, not " + m_mode + ".");
        const auto stream = openDevice(m_device.request()).stream;
        Json json{{"device", stream->device().name}};
        json.update(m_mode == "speed" ? speedOn(*stream) : regretOn(*stream));
        fmt::print("{}\n", toText(json, wantsJson ? -1 : 2));
        return exit_status::done;
    }

private:
    /// An estimate is timed from points on the host to values and gradients on the host. A proposal includes its fit.
    Json speedOn(Stream& stream) const
    {
        constexpr int batches = 256;
        constexpr int q = 8;
        const i64 samples = wholeNumber("--samples", m_samples, 1, 1e8);
        const std::vector<Observation> done = randomObservations(hartmann6, 100);
        const auto estimator = estimatorOf(GaussianProcess(done).posterior(), {q, {}, samples, 1}, stream);
        const std::vector<double> points = uniformNumbers(batches * q * hartmann6.dimensions, 1);
        return {{"observations", done.size()},
                {"batches", batches},
                {"q", q},
                {"samples", samples},
                {"estimate_milliseconds", 1e3 * medianSecondsOf(11, [&] { estimator->estimate(points); })},
                {"propose_seconds", medianSecondsOf(3, [&] { propose(hartmann6.space(), done, {}, q, 1, stream); })}};
    }

    Json regretOn(Stream& stream) const
    {
        const i64 seeds = wholeNumber("--seeds", m_seeds, 1, 10'000);
        Json functions;
        for (const auto& [function, trials] : {std::pair(branin, 40), std::pair(hartmann6, 80)}) {
            std::vector<double> regrets;
            for (i64 seed = 1; seed <= seeds; ++seed)
                regrets.push_back(function.regretAfter(trials, seed, stream));
            functions.push_back({{"name", function.name},
                                 {"starting_trials", startingTrials(function.dimensions)},
                                 {"trials", trials},
                                 {"median_regret", plainMedianOf(regrets)},
                                 {"regrets", regrets}});
        }
        return {{"functions", functions}};
    }

    std::string m_mode;
    std::string m_samples = "65536";
    std::string m_seeds = "21";
    DeviceOptions m_device;
};

}

std::shared_ptr<Command> tuningBenchmark()
{
    return std::make_shared<TuningBenchmark>();
}

}
