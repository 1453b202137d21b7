#pragma once

#include "app/families/setup.h"
#include "app/io/table.h"
#include "app/runs/run_writer.h"
#include "gpu/core/run_state.h"

namespace evoscope {

struct RunStatus {
    RunState state = RunState::Loading;
    Path path;
    std::string saveFailure;
    i64 deviceBytes = 0;
    double generationsPerSecond = 0;
    std::string activity; ///< What a long step is doing; empty if none is under way.
    i64 commandsDone = 0;
    bool hasEnded = false; ///< The channel can be closed without waiting.
};

struct UserMessage {
    enum class Kind { Note, BadInput, Failure, DeviceLost };

    Kind kind;
    std::string text;
    std::optional<TablePreview> preview;      ///< Of a table that the user can say how to read.
    std::optional<std::string> untrustedCode; ///< That the user can agree to run.
    std::optional<std::string> badRows;       ///< That the user can agree to leave out.

    static UserMessage of(const std::exception& error);
};

/// See Problem::answer.
struct Answer {
    Archive question;
    Archive answer;
};

/// What has happened to a run. Any part may be empty.
struct RunEvent {
    std::optional<Setup> setup; ///< All of it follows from its spec.
    Entry entry;
    std::optional<RunStatus> status;
    std::vector<UserMessage> messages;
    std::optional<double> lowerBound;
    std::vector<Answer> answers;

    /// Events that nobody has taken yet become one. No statistics are dropped.
    void append(RunEvent later);
};

}
