#pragma once

#include "app/runs/input.h"
#include "gpu/core/errors.h"
#include "gpu/core/text.h"

namespace evoscope {

/// Code was about to be run that the user has not agreed to.
class UntrustedCode : public InputError {
public:
    explicit UntrustedCode(const Input& input)
        : InputError((input.isProgram() ? "This would start the program " : "This would compile and run the code of ") +
                     inQuotes(input.title()) +
                     ", which can do anything that you can. If you trust the file that asks for it, add --trust."),
          code(input.isProgram() ? input.title() + "\n\nin the folder " + input.content : input.text())
    {
    }

    /// What they would be agreeing to: the source, or the command.
    std::string code;
};

}
