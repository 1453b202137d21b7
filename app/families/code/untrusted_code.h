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

/// Empty unless the settings name a file of code, beside the input.
inline std::string codeNamedIn(const Settings& settings)
{
    return settings.contains("code") ? settings.at("code") : "";
}

/// Code was about to be run, or a server asked, that the user has not agreed to.
class UntrustedCode : public InputError {
public:
    explicit UntrustedCode(const Input& input)
        : InputError((input.isProgram() ? "This would start the program " : compiling) + inQuotes(input.title()) +
                     consequence),
          code(input.isProgram()                 ? input.title() + "\n\nin the folder " + input.content
               : input.format == formats::source ? input.text()
                                                 : attachedCodeOf(input))
    {
    }

    UntrustedCode(const std::string& name, std::string text)
        : InputError(compiling + inQuotes(name) + consequence), code(std::move(text))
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

private:
    static constexpr const char* compiling = "This would compile and run the code of ";
    static constexpr const char* consequence =
        ", which can do anything that you can. If you trust the file that asks for it, add --trust.";

    /// All of it, although a run that Evoscope wrote has only one piece.
    static std::string attachedCodeOf(const Input& input)
    {
        std::string all;
        for (const auto& [name, content] : input.attachments)
            all += name.starts_with(Input::codeAttachment) ? content : "";
        return all;
    }
};

}
