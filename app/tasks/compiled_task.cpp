#include "app/tasks/compiled_task.h"

#include "app/tasks/crash_guard.h"
#include "app/tasks/nvrtc.h"
#include "gpu/core/activity.h"
#include "gpu/core/cpu/cpu_stream.h"
#include "gpu/core/errors.h"
#include "gpu/core/stopwatch.h"
#include "gpu/tasks/own_task.h"
#include "gpu/tasks/replay.h"
#include "gpu/tasks/task_evaluator.h"

#include <QProcess>
#include <QStandardPaths>
#include <dlfcn.h>
#include <fmt/format.h>

namespace evoscope {
namespace {

/// The one in $CXX, or else the system's.
QStringList compilerCommand()
{
    QStringList command = QProcess::splitCommand(qEnvironmentVariable("CXX"));
    for (const char* name : {"c++", "g++", "clang++"}) {
        if (command.empty() && !QStandardPaths::findExecutable(name).isEmpty())
            command << name;
    }
    return command;
}

void buildLibrary(const TaskSource& source, QStringList command, const Path& library)
{
    const Activity activity("Compiling the task");
    const Path folder = library.parent_path();
    for (const auto& [name, content] : source.files()) {
        create_directories((folder / name).parent_path());
        writeFile(folder / name, content);
    }
    QProcess compiler;
    QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
    environment.insert("LC_ALL", "C"); // Its messages are parsed.
    compiler.setProcessEnvironment(environment);
    compiler.setWorkingDirectory(QString::fromStdString(folder));
    compiler.setProcessChannelMode(QProcess::MergedChannels);
    compiler.start("env", command << TaskSource::mainFile << "-o" << QString::fromStdString(library.filename()));
    constexpr int notFound = 127;
    for (const Stopwatch waited; compiler.state() != QProcess::NotRunning; compiler.waitForFinished(50)) {
        throwIfCancelled();
        if (waited.seconds() > 120)
            throw InputError(source.name(), 0, "the compiler did not finish within two minutes.");
    }
    if (command.front().startsWith('-') || compiler.exitCode() >= notFound - 2)
        throw std::runtime_error("A task of your own needs a C++20 compiler. Install g++, or name one in CXX.");
    if (compiler.exitStatus() != QProcess::NormalExit || compiler.exitCode() != 0)
        source.refuse(compiler.readAll().toStdString());
}

/// It stays loaded, because snapshots of a run outlive the run.
const TaskLibrary& loadLibrary(const TaskSource& source)
{
    const QStringList command =
        compilerCommand() + QString("-std=c++20 -O2 -shared -fPIC -fvisibility=hidden -ffp-contract=off "
                                    "-fno-math-errno -fstack-clash-protection -Werror=return-type -Wl,-z,defs -I.")
                                .split(' ');
    const Path path = source.cached(command.join(' ').toStdString(),
                                    [&](const Path& library) { buildLibrary(source, command, library); });
    void* const handle = dlopen(path.c_str(), RTLD_NOW);
    auto* const library = static_cast<TaskLibrary*>(handle ? dlsym(handle, "evoscopeTask") : nullptr);
    if (!library) {
        remove(path);
        throw std::runtime_error(std::string("The compiled task cannot be loaded; try again. ") + dlerror());
    }
    library->denseLayer = denseLayerOnHost;
    return *library;
}

/// In a kernel, an input too many would overwrite something else without any sign.
void requireNamedInputs(const std::string& path, const TaskModule& module)
{
    constexpr float untouched = -0x1.23456p100f;
    std::vector<std::max_align_t> state(module.facts.stateBytes / sizeof(std::max_align_t) + 1);
    std::vector<float> inputs(std::size_t(4) * TaskFacts::mostValues, untouched);
    try {
        guarded(path, [&] {
            Start start;
            module.reset(state.data(), start);
            module.observe(state.data(), inputs.data());
        });
    } catch (const TaskFailure&) { // NOLINT(bugprone-empty-catch): a run reports it.
    }
    while (!inputs.empty() && inputs.back() == untouched)
        inputs.pop_back();
    if (const int named = countNames(module.facts.inputs); int(inputs.size()) > named)
        throw InputError(path, 0,
                         fmt::format("observe() writes {} inputs, but inputs names only {}.", inputs.size(), named));
}

class LibraryEvaluator final : public TaskEvaluator {
public:
    LibraryEvaluator(std::string path, const TaskLibrary& library, Stream& stream)
        : TaskEvaluator(library.module.facts, stream), m_path(std::move(path)), m_library(library),
          m_stream(dynamic_cast<CpuStream&>(stream))
    {
    }

    void judge(Span<float> testReturns, Verdict* verdict) override
    {
        forEachItem({}, [&](i64, void*) { m_library.judge(Solo(), 0, testReturns, verdict); });
    }

private:
    void launch(Grid grid, const Genomes<View>& genomes, const Episodes& episodes) override
    {
        forEachItem(grid, [&](i64 index, void* scratch) {
            m_library.playGraph({static_cast<float*>(scratch), 1}, index, genomes, episodes);
        });
    }

    void launch(Grid grid, const DenseNetworks& networks, const Episodes& episodes) override
    {
        forEachItem(grid,
                    [&](i64 index, void* scratch) { m_library.playDense(Solo(scratch), index, networks, episodes); });
    }

    void forEachItem(Grid grid, const auto& work)
    {
        m_stream.parallelFor(grid.count, 2, grid.scratchBytes, [&](i64 first, i64 last, void* scratch) {
            guarded(m_path, [&] {
                for (i64 index = first; index < last; ++index)
                    work(index, scratch);
            });
        });
    }

    std::string m_path;
    const TaskLibrary& m_library;
    CpuStream& m_stream;
};

}

OutlinedTask compileTask(const std::string& name, const std::string& path, std::string_view text)
{
    const auto source = std::make_shared<const TaskSource>(path, text);
    const TaskLibrary& library = loadLibrary(*source);
    OutlinedTask made = outlinedTask(name, path, library.module.facts);
    requireNamedInputs(path, library.module);
    made.task.makeEvaluator = [source, &library](Stream& stream) -> std::unique_ptr<Evaluator> {
        if (!stream.device().isGpu())
            return std::make_unique<LibraryEvaluator>(source->name(), library, stream);
        return makeCubinEvaluator(library.module.facts, compileForGpu(*source, stream.device().capability), stream);
    };
    made.task.replay = [path, &library](const Network& network, u64 key) {
        Replay replay;
        guarded(path, [&] { replay = replayOf(library.module, network, key); });
        return replay;
    };
    return made;
}

}
