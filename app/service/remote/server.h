#pragma once

#include <string>

namespace evoscope::remote {

/// `evoscope serve`: relays between the standard streams and the process that owns the run, until either end closes.
/// If there is no such process, this starts one, which calls `owner` with its socket and the run's id.
void relay(void (*owner)(int listener, const std::string& id));

/// Owns one run, for the viewers that connect in turn. It returns when none is left and the run rests, or when
/// `interrupt` becomes readable. The run is then in its file, from which a later owner takes it up.
void ownRun(int listener, const std::string& id, int interrupt);

/// Whether the other end of a local socket belongs to this user.
bool isOwnSocket(int socket);

}
