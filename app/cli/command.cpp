#include "app/cli/command.h"

#include "app/cli/terminal.h"
#include "gpu/core/activity.h"
#include "gpu/core/errors.h"
#include "gpu/core/text.h"

#include <CLI/CLI.hpp>
#include <span>

namespace evoscope {

void Arguments::positional(const std::string& name, std::string& value, const std::string& help, bool isRequired)
{
    m_parser.add_option(name, value, help)->required(isRequired)->type_name("");
}

void Arguments::positionals(const std::string& name, std::vector<std::string>& values, const std::string& help,
                            bool isRequired)
{
    m_parser.add_option(name, values, help)->required(isRequired)->type_name("");
}

void Arguments::option(const std::string& names, const std::string& placeholder, std::string& value,
                       const std::string& help)
{
    m_parser.add_option(names, value, help)->type_name(placeholder)->take_last();
}

void Arguments::repeated(const std::string& names, const std::string& placeholder, std::vector<std::string>& values,
                         const std::string& help)
{
    m_parser.add_option(names, values, help)->type_name(placeholder)->allow_extra_args(false);
}

void Arguments::flag(const std::string& names, bool& value, const std::string& help)
{
    m_parser.add_flag(names, value, help);
}

int Arguments::takeTrailing(int count, char** arguments) const
{
    char** const end = arguments + count;
    char** const mark = m_trailing ? std::find(arguments, end, std::string_view("--")) : end;
    if (mark != end)
        m_trailing->assign(mark + 1, end);
    return int(mark - arguments);
}

static int runNamed(const std::string& program, const std::vector<std::shared_ptr<Command>>& commands, int count,
                    char** arguments)
{
    const auto named = std::ranges::find(commands, count > 1 ? arguments[1] : "", &Command::name);
    const bool isNamed = named != commands.end() && named != commands.begin();
    Command& command = isNamed ? **named : *commands.front();

    CLI::App parser(command.summary, isNamed ? program + " " + command.name : program);
    Arguments declared(parser);
    command.declare(declared);
    declared.flag("--json", command.wantsJson, "Print one JSON object, and nothing else, on standard output");
    if (!isNamed) {
        std::string footer = "Commands (each has --help):";
        for (const auto& other : std::span(commands).subspan(1))
            footer += "\n  " + other->name + std::string(10 - other->name.size(), ' ') + other->summary;
        parser.footer(footer);
        parser.set_version_flag("--version", "evoscope " EVOSCOPE_VERSION);
    }

    try {
        parser.parse(declared.takeTrailing(count, arguments) - isNamed, arguments + isNamed);
        return command.execute();
    } catch (const CLI::Success& request) {
        return parser.exit(request);
    } catch (const CLI::ParseError& error) {
        complain(std::string(error.what()) + ". See " + parser.get_name() + " --help.");
        return exit_status::badInput;
    } catch (const Cancelled&) {
        return exit_status::interrupted;
    } catch (const InputError& error) {
        complain(error.what());
        return exit_status::badInput;
    } catch (const std::exception& error) {
        complain(messageOf(error));
    }
    return exit_status::failure;
}

int dispatch(const std::string& program, const std::vector<std::shared_ptr<Command>>& commands, int count,
             char** arguments)
{
    const Supervisor supervisor(wasInterrupted, [](const std::string& activity) {
        if (!activity.empty())
            complain(activity + "…");
    });
    const int status = runNamed(program, commands, count, arguments);
    if (std::fflush(stdout) == 0 && std::ferror(stdout) == 0)
        return status;
    complain("Not all of the standard output could be written.");
    return status == exit_status::done ? exit_status::failure : status;
}

}
