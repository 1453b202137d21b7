#pragma once

#include "app/io/files.h"

#include <functional>
#include <map>

namespace evoscope {

/// A user's .cuh file, and all that is needed to compile it away from the source tree.
class SourceFile {
public:
    static constexpr const char* mainFile = "main.cpp";
    static constexpr int mostCached = 100;

    /// What a family asks of such a file.
    struct Interface {
        const char* noun;   ///< For messages, such as "task".
        const char* member; ///< The constant by which the user's struct is found.
        const char* header; ///< It comes before the user's file,
        const char* macro;  ///< and this, with the struct's name, comes after it.
    };

    /// Compilers report errors against `name`. Throws an InputError if the text holds no such struct.
    SourceFile(const Interface& interface, const std::string& name, std::string_view text);

    /// `main` may include the user's text as "own.cuh".
    SourceFile(std::string noun, const std::string& name, std::string_view text, std::string main);

    const std::string& name() const { return m_name; }
    const std::string& noun() const { return m_noun; }

    /// By the name that includes them.
    const std::map<std::string, std::string>& files() const { return m_files; }

    /// The cached file that `tool` makes of this source. If there is none yet, `build` is given a path to write.
    Path cached(const std::string& tool, const std::function<void(const Path&)>& build) const;

    /// The lines of a compiler's log that help the user.
    [[noreturn]] void refuse(const std::string& log) const;

private:
    std::string m_name;
    std::string m_noun;
    std::map<std::string, std::string> m_files;
};

/// The qualified name of the last struct that declares the constant `member`; empty if none does.
std::string findStructWith(std::string_view text, const std::string& member);

}
