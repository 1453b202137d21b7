#pragma once

#include "app/formats/files.h"

#include <functional>
#include <map>

namespace evoscope {

/// A user's task, and all that is needed to compile it away from the source tree.
class TaskSource {
public:
    static constexpr const char* mainFile = "main.cpp";
    static constexpr int mostCached = 100;

    /// Compilers report errors against `name`. Throws an InputError if the text holds no task.
    TaskSource(const std::string& name, std::string_view text);

    const std::string& name() const { return m_name; }

    /// By the name that includes them.
    const std::map<std::string, std::string>& files() const { return m_files; }

    /// The cached file that `tool` makes of this source. If there is none yet, `build` is given a path to write.
    Path cached(const std::string& tool, const std::function<void(const Path&)>& build) const;

    /// The lines of a compiler's log that help the user.
    [[noreturn]] void refuse(const std::string& log) const;

private:
    std::string m_name;
    std::map<std::string, std::string> m_files;
};

/// The qualified name of the last struct that declares `inputs`; empty if none does.
std::string findTaskStruct(std::string_view text);

}
