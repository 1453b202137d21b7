#pragma once

#include "app/io/files.h"

#include <any>
#include <map>

namespace evoscope {

/// Whether code that a file holds or names may be run.
enum class Trust : bool { Withheld, Given };

/// The formats that belong to no one family. Run files store these words.
namespace formats {
inline constexpr const char* builtIn = "built-in";
inline constexpr const char* lentEnvironment = "lent-environment";
inline constexpr const char* lentFunction = "lent-function";
inline constexpr const char* program = "program";
inline constexpr const char* source = "source";
inline constexpr const char* table = "table";
}

inline constexpr std::string_view programPrefix = "program:";

/// A problem as the user gave it, complete: a run file stores this, and never needs the original again.
struct Input {
    /// Raised when a reader begins to make another problem of some file that it accepted before. A stored input keeps
    /// its edition, so that its run always sees the problem that it was made for.
    static constexpr int latestEdition = 1;
    static constexpr const char* codeAttachment = "code"; ///< How the name of such an attachment begins.
    std::string name;                                     ///< A built-in name, or the file's path.
    std::string format;                                   ///< Which reader makes a problem of it.
    std::string content;    ///< The file's bytes, or the folder in which a program starts.
    std::string outline;    ///< For code: its facts, once it has been run.
    bool isTrusted = false; ///< The user has agreed to run its code, or to ask its server. Never stored.
    int edition = latestEdition;
    /// What its settings have brought in from other files or a server, such as the roads between its stops.
    std::map<std::string, std::string> attachments;
    /// A function or an environment in the caller's own process, of which `content` is an outline. Never stored.
    std::any lent;

    bool operator==(const Input& other) const
    {
        return name == other.name && format == other.format && content == other.content;
    }

    bool isProgram() const { return format == formats::program; }
    bool holdsCode() const { return format == formats::source || isProgram() || attachedCode(); }
    /// Null unless its settings have brought in code.
    const std::string* attachedCode() const;
    bool isLegacy() const { return edition == 0; }
    bool isFile() const;
    /// A file's stem, a built-in name, or a program's whole command.
    std::string title() const;
    /// The same, but for a program only its script's stem. It is for names of files and functions.
    std::string stem() const;

    std::string text() const { return decodeText(name, content); }
};

bool isRunPath(const Path& path);

}
