#pragma once

#include <string>
#include <vector>

// The sound samples that the targets start from.
namespace evoscope {

using Seeds = std::vector<std::string>;

Seeds stopsSeeds();
Seeds learningSeeds();
Seeds tsplibSeeds();
Seeds fleetSeeds();
Seeds sheetSeeds();
Seeds roadSeeds();
Seeds settingsSeeds();
Seeds neatPythonSeeds();
Seeds databaseSeeds();
Seeds runSeeds();
Seeds ownCodeSeeds();

/// A problem, an algorithm, and then the name and the bytes of each array of a server's message.
Seeds remoteSeeds();
inline const std::vector<std::string> remoteInputs{"cartpole", "random:9", "sphere", "zdt1"};

}
