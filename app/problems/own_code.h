#pragma once

#include "app/problems/input.h"
#include "app/tasks/outline.h"
#include "gpu/core/errors.h"

namespace evoscope {

inline constexpr std::string_view programPrefix = "program:";

/// Code was about to be run that the user has not agreed to.
class UntrustedCode : public InputError {
public:
    explicit UntrustedCode(const Input& input);

    /// What they would be agreeing to: the source, or the command.
    std::string code;
};

/// A task's source or a program. Only a trusted input is compiled or started; any other is built from its outline,
/// and can be shown but not evolved.
OutlinedTask loadOwnCode(const Input& input, Declarations& declare);

}
