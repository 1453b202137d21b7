#pragma once

#include "app/families/code/source_file.h"
#include "gpu/bodies/body.h"
#include "gpu/networks/evaluator.h"

namespace evoscope {

/// A user's file with a `struct Rules`.
struct RulesFile {
    std::string name;
    std::string text;
};

/// Compiles them for the CPU, and gives them to the body.
void adoptOwnRules(Body& body, const RulesFile& rules);

/// Our stepper on the CPU. It is compiled when it is first asked for. `lanes` are as for stepperSource().
PhysicsFactory compiledPhysics(std::shared_ptr<const Body> body, int lanes = 1);

/// The body as a task for gpu/tasks/own_task.h, with any rules of the user's own.
SourceFile bodyTaskSource(const Body& body, const std::optional<RulesFile>& rules, int lanes);

std::unique_ptr<Evaluator> makeGpuBodyEvaluator(const Body& body, const std::optional<RulesFile>& rules, int lanes,
                                                Stream& stream);

}
