#include "app/families/code/host_compiler.h"

#include "app/io/child_process.h"
#include "app/io/command_line.h"
#include "gpu/core/activity.h"
#include "gpu/core/errors.h"
#include "gpu/core/stopwatch.h"
#include "gpu/core/text.h"

#include <algorithm>
#include <dlfcn.h>
#include <unistd.h>

namespace evoscope {
namespace {

std::string environmentVariable(const char* name)
{
    const char* value = std::getenv(name);
    return value ? value : "";
}

bool isInstalled(const std::string& program)
{
    const auto isIn = [&](const std::string& folder) { return access((Path(folder) / program).c_str(), X_OK) == 0; };
    return program.find('/') != std::string::npos ? isIn(".")
                                                  : std::ranges::any_of(split(environmentVariable("PATH"), ':'), isIn);
}

/// The one in $CXX, or else the system's.
std::vector<std::string> compilerCommand()
{
    if (auto given = splitCommand(environmentVariable("CXX")); !given.empty())
        return given;
    for (const char* name : {"c++", "g++", "clang++"}) {
        if (isInstalled(name))
            return {name};
    }
    return {"c++"};
}

void buildLibrary(const SourceFile& source, std::vector<std::string> command, const Path& library)
{
    const Activity activity("Compiling the " + source.noun());
    const Path folder = library.parent_path();
    for (const auto& [name, content] : source.files()) {
        create_directories((folder / name).parent_path());
        writeFile(folder / name, content);
    }

    // Its messages are parsed, so they must be in English.
    command.insert(command.begin(), {"/bin/sh", "-c", R"(LC_ALL=C exec /usr/bin/env "$@" 2>&1)", "sh"});
    command.insert(command.end(), {SourceFile::mainFile, "-o", library.filename()});
    ChildProcess compiler(command, folder);
    std::string log;
    for (const Stopwatch waited; !compiler.hasEnded();) {
        throwIfCancelled();
        if (waited.seconds() > 120)
            throw InputError(source.name(), 0, "the compiler did not finish within two minutes.");
        if (const auto line = compiler.readLine(0.05))
            log += *line + '\n';
    }
    if (const int status = compiler.exitStatus(); status >= 125 && status <= 127) // As env reports its own failures.
        throw std::runtime_error("A " + source.noun() +
                                 " of your own needs a C++20 compiler. Install g++, or name one in CXX.");
    if (!compiler.hasSucceeded())
        source.refuse(log);
}

}

bool hasHostCompiler()
{
    return isInstalled(compilerCommand().front());
}

void* compileForHost(const SourceFile& source, const char* symbol, const std::vector<std::string>& options)
{
    std::vector<std::string> command = compilerCommand();
    command.insert(command.end(),
                   {"-std=c++20", "-O2", "-shared", "-fPIC", "-fvisibility=hidden", "-ffp-contract=off",
                    "-fno-math-errno", "-fstack-clash-protection", "-Werror=return-type", "-Wl,-z,defs", "-I."});
    command.insert(command.end(), options.begin(), options.end());
    const Path path =
        source.cached(joined(command, " "), [&](const Path& library) { buildLibrary(source, command, library); });
    void* const handle = dlopen(path.c_str(), RTLD_NOW);
    if (void* address = handle ? dlsym(handle, symbol) : nullptr)
        return address;
    remove(path);
    throw std::runtime_error("The compiled " + source.noun() + " cannot be loaded; try again. " + dlerror());
}

}
