#pragma once

#include "gpu/core/archive.h"

#include <chrono>
#include <deque>
#include <optional>

namespace evoscope {

/// One end of a stream of messages, each an archive.
///
/// A frame is a letter, a length of four bytes, and that many bytes. A message is compressed and cut into frames, and
/// the other end acknowledges each. Only as many are under way as add little delay, because ssh and TCP would queue
/// megabytes. So an urgent message, which is one frame, soon overtakes the others on a link of any speed.
class Wire {
public:
    using Clock = std::chrono::steady_clock;

    /// Returns the bytes that it will take.
    std::size_t send(const Archive& message);
    void sendUrgent(const Archive& message);

    /// Whether all that was sent is under way.
    bool isIdle() const { return m_waiting.empty(); }

    /// Takes bytes from the other end, and returns the messages that they complete. Throws an InputError for nonsense.
    std::vector<Archive> absorb(std::string_view bytes);

    /// The bytes to write now. The caller erases those that it has written.
    std::string& output();

    /// Does both with a socket, without waiting. Returns nothing once the socket has closed.
    std::optional<std::vector<Archive>> exchange(int socket);

    /// For poll(), whose wait must not exceed a second, so that the other end hears from us.
    short pollEvents();

    Clock::duration silence() const { return Clock::now() - m_heardAt; }

private:
    void frame(char kind, std::string_view payload);
    void acknowledged();

    std::deque<std::string> m_waiting;
    std::size_t m_cut = 0;                   ///< How much of the first of those is under way.
    std::deque<Clock::time_point> m_flights; ///< When each frame left that has not been acknowledged.
    std::size_t m_window = 2;                ///< In frames.
    Clock::duration m_quickest = Clock::duration::max();
    std::string m_output;
    std::string m_input;
    std::string m_assembled;
    Clock::time_point m_heardAt = Clock::now();
    Clock::time_point m_spokeAt = Clock::now();
};

}
