#include "app/families/networks/compiled_task.h"

#include "app/families/code/crash_guard.h"
#include "app/families/code/host_compiler.h"
#include "app/families/code/nvrtc.h"
#include "gpu/core/cpu/cpu_stream.h"
#include "gpu/core/errors.h"
#include "gpu/tasks/own_task.h"
#include "gpu/tasks/replay.h"
#include "gpu/tasks/task_evaluator.h"

#include <cstddef>

namespace evoscope {
namespace {

class LibraryEvaluator final : public TaskEvaluator {
public:
    LibraryEvaluator(std::shared_ptr<const SourceFile> source, const TaskLibrary& library, Stream& stream)
        : TaskEvaluator(library.module.facts, stream), m_source(std::move(source)), m_library(library),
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
            guarded(*m_source, [&] {
                for (i64 index = first; index < last; ++index)
                    work(index, scratch);
            });
        });
    }

    std::shared_ptr<const SourceFile> m_source;
    const TaskLibrary& m_library;
    CpuStream& m_stream;
};

}

OutlinedTask compileTask(const std::string& name, const std::shared_ptr<const SourceFile>& source)
{
    TaskLibrary& library = *static_cast<TaskLibrary*>(compileForHost(*source, "evoscopeTask"));
    library.denseLayer = denseLayerOnHost;
    OutlinedTask made = outlinedTask(name, source->name(), library.module.facts);
    made.warning = library.module.facts.warning;
    std::vector<std::max_align_t> state(library.module.facts.stateBytes / sizeof(std::max_align_t) + 1);
    requireNamedInputs(*source, made.task.inputCount(), [&](float* inputs) {
        Start start;
        library.module.reset(state.data(), start);
        library.module.observe(state.data(), inputs);
    });
    made.task.makeEvaluator = [source, &library](Stream& stream) -> std::unique_ptr<Evaluator> {
        if (!stream.device().isGpu())
            return std::make_unique<LibraryEvaluator>(source, library, stream);
        const auto compile = [source, capability = stream.device().capability](const std::string& macro) {
            return compileForGpu(*source, capability, macro);
        };
        return makeCubinEvaluator(library.module.facts, compile, stream);
    };
    made.task.replay = [source, &library](const Network& network, u64 key) {
        Replay replay;
        guarded(*source, [&] { replay = replayOf(library.module, network, key); });
        return replay;
    };
    made.task.withModule = [source, &library](const auto& work) { guarded(*source, [&] { work(library.module); }); };
    return made;
}

}
