#include "app/families/code/untrusted_code.h"
#include "app/families/functions/own_function.h"
#include "app/io/command_line.h"
#include "gpu/core/activity.h"
#include "gpu/core/cpu/cpu_stream.h"

#include <condition_variable>
#include <mutex>
#include <thread>

namespace evoscope {
namespace {

struct FunctionCommand {
    std::vector<std::string> words;
    SearchSpace variables;
    Path folder;
    float timeout = 3600;

    PrintedNumber run(const double* x, const std::function<bool()>& isCancelled) const
    {
        Settings values;
        for (const Dimension& variable : variables)
            values[variable.name] = argumentOf(*x++);
        try {
            return runForNumber(withValues(words, values), folder, timeout, isCancelled);
        } catch (const TaskFailure& failure) {
            return {.error = failure.what()};
        }
    }
};

/// One generation's calls of the program. They go on between slices, and end when this is destroyed.
class ProgramBatch {
public:
    ProgramBatch(const FunctionCommand& command, const Points& points, int threads)
        : m_command(command), m_results(points.values.size)
    {
        for (i64 cell = 0; cell < points.coordinates.size; ++cell)
            m_variables.push_back(points.variable(cell / points.bounds.size, int(cell % points.bounds.size)));
        for (int thread = 0; thread < std::min<i64>(threads, points.values.size); ++thread)
            m_threads.emplace_back([this](const std::stop_token& stop) { work(stop); });
    }

    ProgramBatch(const ProgramBatch&) = delete;
    ProgramBatch& operator=(const ProgramBatch&) = delete;

    ~ProgramBatch()
    {
        for (std::jthread& thread : m_threads)
            thread.request_stop();
    }

    /// Null if they are not all there in time.
    const std::vector<PrintedNumber>* await(std::chrono::nanoseconds time)
    {
        std::unique_lock lock(m_mutex);
        return m_finished.wait_for(lock, time, [this] { return m_done == m_results.size(); }) ? &m_results : nullptr;
    }

    double shareDone() const { return double(m_done) / double(m_results.size()); }

private:
    void work(const std::stop_token& stop)
    try {
        for (std::size_t point = m_next++; point < m_results.size() && !stop.stop_requested(); point = m_next++) {
            m_results[point] =
                m_command.run(&m_variables[point * m_command.variables.size()], [&] { return stop.stop_requested(); });
            const std::scoped_lock lock(m_mutex);
            if (++m_done == m_results.size())
                m_finished.notify_one();
        }
    } catch (const Cancelled&) { // NOLINT(bugprone-empty-catch): nobody waits for the result.
    }

    const FunctionCommand& m_command;
    std::vector<double> m_variables;
    std::vector<PrintedNumber> m_results;
    std::atomic<std::size_t> m_next = 0;
    std::atomic<std::size_t> m_done = 0;
    std::mutex m_mutex;
    std::condition_variable m_finished;
    std::vector<std::jthread> m_threads;
};

class ProgramFunction final : public FunctionEvaluator {
public:
    ProgramFunction(FunctionCommand command, CpuStream& stream) : m_command(std::move(command)), m_stream(stream) {}

    bool evaluate(const Points& points, u32 attempt) override
    {
        if (m_stream.isGated())
            return true;
        if (std::exchange(m_attempt, attempt) != attempt)
            m_batch.emplace(m_command, points, m_stream.device().processors);
        const std::vector<PrintedNumber>* results =
            m_batch->await(std::chrono::nanoseconds(m_stream.sliceNanoseconds()));
        if (!results)
            return false;

        for (i64 point = 0; const PrintedNumber& result : *results) {
            points.values[point++] = {result.value, 0};
            m_hasWorked |= result.error.empty();
        }
        if (!m_hasWorked) // A call that fails merely ranks last, which would hide that the program never works.
            throw TaskFailure("The program failed at every point of a generation. " + results->back().error);
        return true;
    }

    double shareDone() const override { return m_batch ? m_batch->shareDone() : 0; }

private:
    FunctionCommand m_command;
    CpuStream& m_stream;
    std::optional<ProgramBatch> m_batch;
    u32 m_attempt = 0;
    bool m_hasWorked = false;
};

}

Function readFunctionProgram(const Reading& reading)
{
    const Input& input = reading.input;
    std::string list;
    reading.declare.text(
        "variables", list,
        "Ranges for the {NAME}s in the program's arguments, such as x=-5:5,rate=0.01:10:log,count=1:9:int.");
    FunctionCommand command{splitCommand(input.title()), parseVariables({}, list), input.content};
    reading.declare.real("timeout", command.timeout, 0.01, 1e7,
                         "A call of the program that takes more seconds than this has failed.");
    for (const Dimension& variable : command.variables) {
        if (input.title().find("{" + variable.name + "}") == std::string::npos)
            throw SettingError("variables", "No argument of the program holds {" + variable.name + "}.");
    }

    Function function{.variables = command.variables, .isCostly = true};
    function.makeEvaluator = [input, command](Stream& stream) {
        if (!input.isTrusted)
            throw UntrustedCode(input);
        if (stream.device().isGpu())
            throw InputError("A program runs on the CPU. Leave out --device.");
        return std::make_unique<ProgramFunction>(command, dynamic_cast<CpuStream&>(stream));
    };
    if (input.isTrusted) {
        function.measure = [command](const double* x, double*, VarietyMeasures*) {
            const auto [value, error] = command.run(x, [] { return false; });
            if (!error.empty())
                throw TaskFailure("The program failed. " + error);
            return value;
        };
    }
    return function;
}

}
