#pragma once

#include "app/io/files.h"

#include <memory>
#include <vector>

// The folder in the user's data where runs without a name of their own are kept.
namespace evoscope {

Path runFolder();

/// A free path there. Makes room by removing old runs, which a run that crashed outlasts.
Path newKeptPath(const std::string& title);

/// Of a run that another computer has asked for, under this id. It makes room likewise.
Path servedPath(const std::string& id);

bool isKeptPath(const Path& path);

/// While the result lives, a run there counts as open, even if it is finished. A crash leaves it so.
std::shared_ptr<void> markOpen(const Path& path);

/// Keeps a run there for as long as one that has crashed.
void leaveOpen(const Path& path);

/// Runs there that were never closed, and that nobody is writing; the newest first.
std::vector<Path> crashedRuns();

}
