#include "app/problems/own_code.h"

#include "app/tasks/compiled_task.h"
#include "app/tasks/simulator_evaluator.h"
#include "gpu/core/text.h"

namespace evoscope {
namespace {

Program programOf(const Input& input)
{
    return {input.name.substr(input.name.find(':') + 1), input.content};
}

OutlinedTask fromOutline(const Input& input)
{
    return {taskFromOutline(input.title(), input.name, input.outline), input.outline};
}

}

UntrustedCode::UntrustedCode(const Input& input)
    : InputError((input.format == "program" ? "This would start the program " + inQuotes(programOf(input).command)
                                            : "This would compile and run the task " + inQuotes(input.title())) +
                 ", which can do anything that you can. If you trust the file that asks for it, add --trust."),
      code(input.format == "program" ? programOf(input).command + "\n\nin the folder " + input.content
                                     : decodeText(input.name, input.content))
{
}

OutlinedTask loadOwnCode(const Input& input, Declarations& declare)
{
    const bool isProgram = input.format == "program";
    Program program = programOf(input);
    if (isProgram)
        declare.real("timeout", program.timeout, 0.01, 1e6, "The seconds that the program may take over one answer.");

    if (!input.isTrusted) {
        if (input.outline.empty())
            throw UntrustedCode(input);
        OutlinedTask shown = fromOutline(input);
        shown.task.makeEvaluator = [input](Stream&) -> std::unique_ptr<Evaluator> { throw UntrustedCode(input); };
        return shown;
    }
    if (!isProgram)
        return compileTask(input.title(), input.name, decodeText(input.name, input.content));

    OutlinedTask made = input.outline.empty() ? Simulator(program).greet(input.title()) : fromOutline(input);
    made.task.needsCpu = true;
    made.task.makeEvaluator = [program, task = made.task](Stream& stream) {
        return makeSimulatorEvaluator(program, task, stream);
    };
    return made;
}

}
