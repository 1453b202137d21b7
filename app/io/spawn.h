#pragma once

#include "app/io/files.h"

#include <array>
#include <vector>

namespace evoscope {

/// Ctrl-C is for us in either case. A program that keeps the terminal can ask for a password there.
enum class Terminal { Left, Kept };

/// Starts a program without a shell. `streams` become its standard ones; a negative one is closed. Returns 0, or the
/// reason for failing.
int spawn(int& id, std::vector<std::string> command, const Path& folder, std::array<int, 3> streams,
          Terminal terminal = Terminal::Left);

}
