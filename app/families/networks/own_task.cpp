#include "app/families/networks/own_task.h"

#include "app/families/code/untrusted_code.h"
#include "app/families/networks/compiled_task.h"
#include "app/families/networks/simulator_evaluator.h"
#include "app/families/networks/simulator_replay.h"

namespace evoscope {
namespace {

OutlinedTask fromOutline(const Input& input)
{
    return {taskFromOutline(input.title(), input.name, input.outline), input.outline};
}

}

OutlinedTask loadOwnTask(const Input& input, Declarations& declare)
{
    Program program{input.title(), input.content};
    if (input.isProgram())
        declare.real("timeout", program.timeout, 0.01, 1e6, "The seconds that the program may take over one answer.");

    if (!input.isTrusted) {
        if (input.outline.empty())
            throw UntrustedCode(input);
        OutlinedTask shown = fromOutline(input);
        shown.task.makeEvaluator = [input](Stream&) -> std::unique_ptr<Evaluator> { throw UntrustedCode(input); };
        return shown;
    }
    if (!input.isProgram())
        return compileTask(input.title(), std::make_shared<SourceFile>(taskInterface, input.name, input.text()));

    OutlinedTask made = input.outline.empty() ? Simulator(program).greet(input.title()) : fromOutline(input);
    made.task.makeEvaluator = [program, task = made.task](Stream& stream) {
        return makeSimulatorEvaluator(program, task, stream);
    };
    if (made.task.picturesPerSecond > 0) {
        made.task.replay = [program, task = made.task](const Network& network, u64 key) {
            return replayInSimulator(program, task, network, key);
        };
    }
    return made;
}

}
