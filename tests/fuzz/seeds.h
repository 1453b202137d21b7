#pragma once

#include <string>
#include <vector>

// The sound samples that the targets start from.
namespace evoscope {

using Seeds = std::vector<std::string>;

Seeds stopsSeeds();
Seeds learningSeeds();
Seeds tsplibSeeds();
Seeds settingsSeeds();
Seeds neatPythonSeeds();
Seeds databaseSeeds();
Seeds runSeeds();
Seeds ownCodeSeeds();

}
