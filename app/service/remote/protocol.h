#pragma once

// What the two ends of a remote run say to each other. The *viewer* is the end that starts `evoscope serve`. The server
// greets with a line that names its version, and the viewer answers with a line that holds the run's id. All else goes
// over a Wire. Decoders throw an InputError for a message that is damaged.

#include "app/service/run_command.h"
#include "app/service/run_event.h"
#include "gpu/core/text.h"

namespace evoscope::remote {

inline constexpr std::string_view greetingTag = "@evoscope serve ";

/// The two ends must be the same program, because each makes the problem from the input by itself.
inline constexpr std::string_view version = EVOSCOPE_VERSION " (protocol 1)";

std::string newRunId();
bool isRunId(std::string_view text);

/// Text from the other end is shown in terminals, where a control character would be a command.
std::string printable(const std::string& text);

/// The viewer's first message on each connection.
struct Join {
    std::string viewer; ///< Tells one viewer from the next, whose serials begin anew.
    DeviceRequest device;
    double pace = 0;
    Trust trust = Trust::Withheld;
    bool expectsRunning = false; ///< If the server's process has ended meanwhile, the run is to go on from its file.
    std::string trunk;           ///< The id of the run that this one is to branch from, if any.

    // What the viewer has already.
    i64 generations = 0;
    std::vector<i64> snapshots;
    i64 checkpoint = -1;
};

struct Welcome {
    bool hasRun = false;
    bool hasTrunk = false;
};

/// No path travels. A command to open or to branch brings the file's bytes, unless the server has the trunk.
struct Order {
    RunCommand command;
    i64 serial = 0; ///< An order is sent again until a status covers it, and carried out once. 0 begins a run.
    std::string file;
};

struct Question {
    Archive question;
};

/// The viewer has all of the run.
struct Farewell {};

using ToServer = std::variant<Join, Order, Question, Farewell>;

/// The next part of a run's course. Any part may be empty.
struct Update {
    std::string outline;
    std::optional<Manifest> manifest; ///< Of its spec, only the changes travel. The rows end at its generation.
    std::vector<Statistics> rows;
    Archive snapshot;
    Archive checkpoint;
    std::vector<UserMessage> messages;
    std::optional<double> lowerBound;
    std::optional<Answer> answer;
    std::optional<RunStatus> status; ///< Its `commandsDone` is the serial of an order.
    i64 statusNumber = 0;            ///< An urgent update, which holds only a status, may overtake earlier ones.
    bool isUrgent = false;
};

using ToViewer = std::variant<Welcome, Update>;

Archive encode(const ToServer& message);
Archive encode(const ToViewer& message);
ToServer decodeForServer(const Archive& archive);
ToViewer decodeForViewer(const Archive& archive);

}
