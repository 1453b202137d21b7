#include "app/families/bodies/compiled_body.h"

#include "app/families/code/crash_guard.h"
#include "app/families/code/host_compiler.h"
#include "app/families/code/nvrtc.h"
#include "app/io/pattern.h"
#include "gpu/bodies/own_rules.h"
#include "gpu/bodies/tracing/stepper.h"
#include "gpu/core/errors.h"
#include "gpu/tasks/task_evaluator.h"

#include <cstddef>
#include <fmt/format.h>
#include <mutex>

namespace evoscope {
namespace {

constexpr const char* exportedAs = "extern \"C\" [[gnu::visibility(\"default\")]]";
constexpr int laneCountOfStepper = 8; // As in lanes.h.

using StepperFunctions = std::array<void (*)(float*), 2>;

class CompiledPhysics final : public Physics {
public:
    CompiledPhysics(const StepperFunctions& functions, int size)
        : m_measure(functions[0]), m_advance(functions[1]), m_state(size), m_spare(size)
    {
    }

    int laneCount() const override { return laneCountOfStepper; }
    Strided state(int lane) override { return {m_state.front().lanes.data() + lane, laneCountOfStepper}; }

    /// On a copy, because the other lanes' measures may be meant to lag.
    void begin(int lane) override
    {
        m_spare = m_state;
        m_measure(m_spare.front().lanes.data());
        for (int index = 0; index < BodyLayout::FirstPosition; ++index)
            m_state[index].lanes[lane] = m_spare[index].lanes[lane];
    }

    void advance() override { m_advance(m_state.front().lanes.data()); }

private:
    struct alignas(sizeof(float) * laneCountOfStepper) Vector {
        std::array<float, laneCountOfStepper> lanes;
    };

    void (*m_measure)(float*);
    void (*m_advance)(float*);
    std::vector<Vector> m_state;
    std::vector<Vector> m_spare;
};

const StepperFunctions* compileStepper(const Body& body, int lanes)
{
    const SourceFile source(
        "model", "the stepper", "",
        fmt::format("#include \"gpu/bodies/lanes.h\"\n{}using namespace evoscope::lanes;\n"
                    "{} void (*const evoscopeStepper[])(Real*){{Stepper::measure, Stepper::advance}};\n",
                    bodies::stepperSource(body, lanes), exportedAs));
    // GCC's thorough allocation of registers takes three times as long on a large model, and gains nothing.
    std::vector<std::string> options{"-O1", "--param=ira-max-conflict-table-size=1", "-w", "-Wno-psabi"};
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx2"))
        options.emplace_back("-mavx2");
#endif
    return static_cast<const StepperFunctions*>(compileForHost(source, "evoscopeStepper", options));
}

int inputCountOf(const Body& body)
{
    return body.ownRules && body.ownRules->observe ? countNames(body.ownRules->inputs) : body.rules.inputCount();
}

/// With room for the padding in a BodyTask.
int taskBytesOf(const Body& body)
{
    return int(sizeof(float)) * body.rules.layout.size() + (body.ownRules ? body.ownRules->stateBytes : 0) + 32;
}

/// Its members are all words, so it is passed on as those.
std::string sourceOf(const Locomotion& rules)
{
    const auto words = std::bit_cast<std::array<u32, sizeof(Locomotion) / sizeof(u32)>>(rules);
    return fmt::format("struct Words {{ u32 all[{}]; }}; return __builtin_bit_cast(Locomotion, Words{{{{{}}}}});",
                       words.size(), fmt::join(words, "U, "));
}

}

void adoptOwnRules(Body& body, const RulesFile& rules)
{
    if (!Pattern(R"(\b(?:struct|class)\s+Rules\b)").find(rules.text))
        throw InputError(rules.name, 0, "it has no struct Rules, with observe(), reward() or both.");
    const auto source = std::make_shared<const SourceFile>(
        "code", rules.name, rules.text,
        fmt::format("#include \"gpu/bodies/own_rules.h\"\nusing namespace evoscope;\n#include \"own.cuh\"\n"
                    "{} const OwnRulesModule evoscopeRules = ownRulesOf<::Rules>();\n",
                    exportedAs));
    body.ownRules = static_cast<const OwnRulesModule*>(compileForHost(*source, "evoscopeRules"));
    body.guard = [source](const auto& work) { guarded(*source, work); };
    if (!body.ownRules->observe)
        return;

    std::vector<std::max_align_t> own(body.ownRules->stateBytes / sizeof(std::max_align_t) + 1);
    std::vector<float> state(body.rules.layout.size());
    requireNamedInputs(*source, inputCountOf(body), [&](float* inputs) {
        Start start;
        body.ownRules->reset(own.data(), start);
        body.ownRules->observe(own.data(), {body.rules.layout, {state.data(), 1}}, inputs);
    });
}

PhysicsFactory compiledPhysics(std::shared_ptr<const Body> body, int lanes)
{
    struct Compiled {
        std::mutex mutex;
        const StepperFunctions* functions = nullptr;
    };
    return [body = std::move(body), lanes, compiled = std::make_shared<Compiled>()] {
        const std::scoped_lock lock(compiled->mutex);
        if (!compiled->functions)
            compiled->functions = compileStepper(*body, lanes);
        return std::make_unique<CompiledPhysics>(*compiled->functions, body->rules.layout.size());
    };
}

SourceFile bodyTaskSource(const Body& body, const std::optional<RulesFile>& rules, int lanes)
{
    const auto names = [](int count) { return fmt::format("{}", fmt::join(std::vector(count, 'x'), ",")); };
    return {"model", rules ? rules->name : "the stepper", rules ? rules->text : "struct Rules {};",
            fmt::format(R"(
        #define EVO_ONE_LANE
        #define EVO_LANES_OF_TASK {}
        #include "gpu/bodies/body_task.h"
        #include "gpu/bodies/lanes.h"
        #include "gpu/tasks/own_task.h"
        {}
        using namespace evoscope;
        struct GivenBody {{
            static constexpr const char* inputs = "{}";
            static constexpr const char* outputs = "{}";
            EVO_SHARED static constexpr Locomotion rules() {{ {} }}
            EVO_DEVICE static const float* constants() {{ static const float all[]{{{:.9e}f}}; return all; }}
        }};
        #include "own.cuh"
        using PlayedBody = BodyTask<GivenBody, lanes::Stepper, ::Rules>;
        static_assert(sizeof(PlayedBody) <= {});
        EVO_OWN_TASK(::PlayedBody)
    )",
                        lanes, bodies::stepperSource(body, lanes), names(inputCountOf(body)),
                        names(body.rules.layout.motors), sourceOf(body.rules), fmt::join(body.constants, "f, "),
                        taskBytesOf(body))};
}

std::unique_ptr<Evaluator> makeGpuBodyEvaluator(const Body& body, const std::optional<RulesFile>& rules, int lanes,
                                                Stream& stream)
{
    const auto compile = [source = bodyTaskSource(body, rules, lanes), capability = stream.device().capability](
                             const std::string& macro) { return compileForGpu(source, capability, macro); };
    return makeCubinEvaluator({.steps = body.rules.steps, .stateBytes = taskBytesOf(body), .lanes = lanes}, compile,
                              stream);
}

}
