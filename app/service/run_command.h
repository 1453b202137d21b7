#pragma once

// All that can be asked of a run. Commands are plain data, so that a channel may carry them anywhere.

#include "app/families/request.h"

#include <variant>

namespace evoscope {
namespace command {

// A run begins with one of these four.

struct Start {
    Request request;
};

/// The settings are those that the user has just given, so a warm start may name a file.
struct StartFromSpec {
    RunSpec spec;
    Settings stop;
    Path output; ///< Empty keeps the run in the user's data folder.
};

struct Open {
    Path path;
    Trust trust = Trust::Withheld;
};

/// The file must hold that generation already.
struct Branch {
    Path path;
    i64 generation = 0;
    Settings settings;
    Trust trust = Trust::Withheld;
    Path output;
};

/// From now on, the code in its file may run.
struct GrantTrust {};
struct Continue {};
struct Step {};
struct Pause {};

/// Pauses, completes the file, and frees the device.
struct Release {};

struct ChangeSettings {
    Settings settings;
};

struct SetPace {
    double generationsPerSecond = 0; ///< 0 is flat out.
};

struct SetDevice {
    DeviceRequest device;
};

struct Save {};

struct SaveAs {
    Path path;
};

}

using RunCommand =
    std::variant<command::Start, command::StartFromSpec, command::Open, command::Branch, command::GrantTrust,
                 command::Continue, command::Step, command::Pause, command::Release, command::ChangeSettings,
                 command::SetPace, command::SetDevice, command::Save, command::SaveAs>;

}
