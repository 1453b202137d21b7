#pragma once

#include "app/io/http_client.h"
#include "app/runs/input.h"
#include "gpu/core/errors.h"
#include "gpu/core/parameters.h"
#include "gpu/core/text.h"

namespace evoscope {

/// Empty unless the settings would have a server asked for roads.
inline std::string serverNamedIn(const Settings& settings)
{
    const auto roads = settings.find("roads");
    return roads != settings.end() && isWebAddress(roads->second) ? roads->second : "";
}

/// Code was about to be run, or a server asked, that the user has not agreed to.
class UntrustedCode : public InputError {
public:
    explicit UntrustedCode(const Input& input)
        : InputError((input.isProgram() ? "This would start the program " : "This would compile and run the code of ") +
                     inQuotes(input.title()) +
                     ", which can do anything that you can. If you trust the file that asks for it, add --trust."),
          code(input.isProgram() ? input.title() + "\n\nin the folder " + input.content : input.text())
    {
    }

    explicit UntrustedCode(const std::string& server)
        : InputError("This would send the positions of the stops to the server " + inQuotes(server) +
                     ". If you trust the file that asks for it, add --trust."),
          code("Send the positions of the stops to the server\n\n" + server)
    {
    }

    /// What they would be agreeing to: the source, the command or the server.
    std::string code;
};

}
