#pragma once

#include <memory>
#include <string>
#include <vector>

namespace CLI { // NOLINT(readability-identifier-naming)
class App;
}

namespace evoscope {

namespace exit_status {
inline constexpr int done = 0;
inline constexpr int failure = 1;
inline constexpr int badInput = 2;
inline constexpr int interrupted = 130;
}

/// What a command declares its arguments with. It keeps CLI11, which is slow to compile, in one file. Values stay
/// text, to be checked by the same code as settings.
class Arguments {
public:
    explicit Arguments(CLI::App& parser) : m_parser(parser) {}

    void positional(const std::string& name, std::string& value, const std::string& help, bool isRequired = true);
    void positionals(const std::string& name, std::vector<std::string>& values, const std::string& help,
                     bool isRequired = true);
    void option(const std::string& names, const std::string& placeholder, std::string& value, const std::string& help);
    void repeated(const std::string& names, const std::string& placeholder, std::vector<std::string>& values,
                  const std::string& help);
    void flag(const std::string& names, bool& value, const std::string& help);

    /// Takes all that follows `--`, as it is.
    void trailing(std::vector<std::string>& words) { m_trailing = &words; }

    /// Hands those over, and returns how many arguments are left before them.
    int takeTrailing(int count, char** arguments) const;

private:
    CLI::App& m_parser;
    std::vector<std::string>* m_trailing = nullptr;
};

class Command {
public:
    Command(std::string name, std::string summary) : name(std::move(name)), summary(std::move(summary)) {}
    virtual ~Command() = default;

    virtual void declare(Arguments& arguments) = 0;

    /// Returns the exit status, or throws.
    virtual int execute() = 0;

    const std::string name;
    const std::string summary;
    bool wantsJson = false;
};

/// Runs the command that the arguments name, or else the first, and returns the exit status.
int dispatch(const std::string& program, const std::vector<std::shared_ptr<Command>>& commands, int count,
             char** arguments);

}
