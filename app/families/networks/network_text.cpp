#include "app/families/networks/network_text.h"

#include "app/io/files.h"
#include "app/io/packing.h"

#include <fmt/format.h>

namespace evoscope {
namespace {

constexpr std::string_view networkPrefix = "network:";

}

bool isNetworkText(std::string_view text)
{
    return text.starts_with(networkPrefix);
}

std::string networkText(const Network& network)
{
    Archive archive;
    store(archive, "network", network);
    return std::string(networkPrefix) + toBase64(compressed(flattened(archive)));
}

void requireNetworkFor(const Task& task, const Network& network, const std::string& origin)
{
    if (network.isEmpty() || !isSound(network, task.inputCount(), task.outputCount()))
        throw InputError(origin, 0,
                         fmt::format("its champion is not a network with {} inputs and {} outputs.", task.inputCount(),
                                     task.outputCount()));
}

void startWarm(Task& task, Declarations& declare)
{
    std::string text;
    declare.text("warm_start", text, "An earlier run (.evo), whose champion the first population descends from.");
    if (text.empty())
        return;
    if (!isNetworkText(text))
        throw SettingError("warm_start", "warm_start must name a run (.evo) with a network for a champion.");
    const std::string frame = fromBase64(text.substr(networkPrefix.size()));
    task.warmStart = loaded<Network>(unflattened(decompressed(frame, largestInputBytes)), "network");
    if (!isSound(task.warmStart, task.inputCount(), task.outputCount()))
        throw SettingError("warm_start",
                           fmt::format("The champion of warm_start is not a network with {} inputs and {} outputs.",
                                       task.inputCount(), task.outputCount()));
}

}
