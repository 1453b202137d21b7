#include "app/runs/run_link.h"

#include "app/io/command_line.h"
#include "app/io/json.h"
#include "app/runs/run_file.h"
#include "app/runs/run_folder.h"

namespace evoscope {
namespace {

Path placeOfLink(const Path& copy)
{
    std::error_code ignored;
    return runFolder().parent_path() / "links" / (sha256(weakly_canonical(absolute(copy), ignored).native()) + ".json");
}

std::string fingerprintOf(const RunSpec& spec)
{
    return sha256(toText(Json{spec.input->name, spec.algorithm, spec.settings}));
}

}

Computer Computer::of(const std::string& host, const std::string& via)
{
    if (!host.empty() && !via.empty())
        throw InputError("Give either --on or --via, which takes its place.");
    if (host.starts_with('-') || host.find_first_of(" \t\n") != std::string::npos)
        throw InputError(inQuotes(host) +
                         " is not a computer's name. For options of ssh, give the whole command with --via.");
    if (!host.empty())
        return {host, {"ssh", host}};
    const std::vector<std::string> words = splitCommand(via);
    return {abbreviated(via, 40), words};
}

void saveLink(const Path& copy, const RunSpec& spec, const RunLink& link)
{
    create_directories(placeOfLink(copy).parent_path());
    writeFile(placeOfLink(copy), toText(Json{{"name", link.computer.name},
                                             {"command", link.computer.command},
                                             {"id", link.id},
                                             {"complete", link.isComplete},
                                             {"run", fingerprintOf(spec)}}));
}

void forgetLink(const Path& copy)
{
    if (std::error_code ignored; !copy.empty())
        remove(placeOfLink(copy), ignored);
}

std::optional<RunLink> findLink(const Path& copy)
try {
    if (std::error_code ignored; copy.empty() || !exists(placeOfLink(copy), ignored))
        return std::nullopt;
    return readJson(readFile(placeOfLink(copy)), "the link", [&](const StoredJson& json) -> std::optional<RunLink> {
        if (json.at("run") != fingerprintOf(RunFile(copy).manifest().spec))
            return std::nullopt;
        return RunLink{
            {json.at("name"), json.at("command").get<std::vector<std::string>>()}, json.at("id"), json.at("complete")};
    });
} catch (const InputError&) {
    return std::nullopt; // Opening the run reports what is wrong with it.
}

}
