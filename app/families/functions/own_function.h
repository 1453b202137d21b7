#pragma once

#include "app/families/code/source_file.h"
#include "app/families/family_io.h"
#include "gpu/functions/function.h"

namespace evoscope {

inline constexpr SourceFile::Interface functionInterface{"function", "variables", "gpu/functions/own_function.h",
                                                         "EVO_OWN_FUNCTION"};

/// From ranges such as "x=-5:5, rate=0.01:10:log, count=1:9:int". Errors name `origin`, unless that is empty.
SearchSpace parseVariables(const std::string& origin, const std::string& list);

/// From the outline's `descriptors` and `objectives`, if it has them. It checks the function's constraints too.
void adoptCriteria(Function& function, const std::string& origin, const StoredJson& outline);

/// Only a trusted source is compiled. Any other is built from its outline, and can be shown but not evolved.
Function readFunctionSource(const Reading& reading);

/// A program that prints the function's value, and has {NAME} in its arguments for each variable.
Function readFunctionProgram(const Reading& reading);

}
