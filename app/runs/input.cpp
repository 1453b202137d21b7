#include "app/runs/input.h"

#include "gpu/core/text.h"

#include <algorithm>

namespace evoscope {
namespace {

/// Such as "lander" for python3 lander.py --fast.
std::string stemOfProgram(const std::string& command)
{
    const std::vector<std::string> words = split(command, ' ');
    const auto script = std::ranges::find_if(words, [](const std::string& word) {
        return extensionOf(word).size() > 1 && std::isalpha(u8(extensionOf(word)[1])) != 0;
    });
    return words.empty() ? std::string(programPrefix)
                         : Path(script == words.end() ? words.front() : *script).stem().string();
}

}

bool Input::isFile() const
{
    // The first built-in problems each have a format of their own.
    constexpr std::array withoutFile{formats::program,      formats::builtIn, formats::lentEnvironment,
                                     formats::lentFunction, "task",           "random",
                                     "time-zones"};
    return std::ranges::count(withoutFile, format) == 0;
}

const std::string* Input::attachedCode() const
{
    const auto found = attachments.lower_bound(codeAttachment);
    return found != attachments.end() && found->first.starts_with(codeAttachment) ? &found->second : nullptr;
}

std::string Input::title() const
{
    return isProgram() ? name.substr(name.find(':') + 1) : stem();
}

std::string Input::stem() const
{
    return isFile() ? withoutGz(name).stem().string() : isProgram() ? stemOfProgram(title()) : name;
}

bool isRunPath(const Path& path)
{
    return extensionOf(path) == ".evo" && !path.native().starts_with(programPrefix);
}

}
