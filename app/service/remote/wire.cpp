#include "app/service/remote/wire.h"

#include "app/io/packing.h"
#include "gpu/core/cpu/machine.h"

#include <poll.h>
#include <sys/socket.h>

namespace evoscope {
namespace {

enum FrameKind : char { Part = 'P', LastPart = 'L', Urgent = 'U', Acknowledgement = 'A', Heartbeat = 'H' };

constexpr std::size_t frameHeaderBytes = 5;
constexpr std::size_t bytesOfPart = 4096;
constexpr std::size_t widestWindow = 512;
constexpr std::chrono::milliseconds toleratedDelay(40);

i64 largestMessage()
{
    static const i64 largest = memoryToSpare() / 4;
    return largest;
}

Archive unpackedMessage(std::string_view bytes)
{
    return unflattened(decompressed(bytes, std::min(largestMessage(), (64 << 20) + 1000 * i64(bytes.size()))));
}

}

std::size_t Wire::send(const Archive& message)
{
    return m_waiting.emplace_back(compressed(flattened(message))).size();
}

void Wire::sendUrgent(const Archive& message)
{
    frame(Urgent, compressed(flattened(message)));
}

void Wire::frame(char kind, std::string_view payload)
{
    const auto length = bitCast<std::array<char, 4>>(u32(payload.size()));
    m_output.append(1, kind).append(length.data(), length.size()).append(payload);
    m_spokeAt = Clock::now();
}

std::string& Wire::output()
{
    while (!m_waiting.empty() && m_flights.size() < m_window) {
        const std::string_view rest = std::string_view(m_waiting.front()).substr(m_cut);
        const bool isLast = rest.size() <= bytesOfPart;
        frame(isLast ? LastPart : Part, rest.substr(0, bytesOfPart));
        m_flights.push_back(Clock::now());
        m_cut = isLast ? 0 : m_cut + bytesOfPart;
        if (isLast)
            m_waiting.pop_front();
    }
    if (m_output.empty() && Clock::now() - m_spokeAt > std::chrono::milliseconds(900))
        frame(Heartbeat, {});
    return m_output;
}

/// The window grows while it is full and frames come back about as fast as they ever did, and shrinks when they queue.
void Wire::acknowledged()
{
    requireSound(!m_flights.empty(), "an acknowledgement");
    const Clock::duration trip = Clock::now() - m_flights.front();
    m_quickest = std::min(m_quickest, trip);
    if (trip > m_quickest + toleratedDelay)
        m_window = std::max<std::size_t>(m_window - 1, 1);
    else if (m_flights.size() >= m_window / 2)
        m_window = std::min(m_window + 1, widestWindow);
    m_flights.pop_front();
}

std::vector<Archive> Wire::absorb(std::string_view bytes)
{
    m_heardAt = Clock::now();
    std::string_view rest = m_input.append(bytes);
    std::vector<Archive> messages;
    while (rest.size() >= frameHeaderBytes) {
        u32 length = 0;
        std::memcpy(&length, &rest[1], sizeof(length));
        requireSound(length <= bytesOfPart, "a frame's length");
        if (rest.size() < frameHeaderBytes + length)
            break;
        const std::string_view payload = rest.substr(frameHeaderBytes, length);
        if (const char kind = rest.front(); kind == Part || kind == LastPart) {
            frame(Acknowledgement, {});
            requireSound(std::ssize(m_assembled.append(payload)) <= largestMessage(), "a message's length");
            if (kind == LastPart)
                messages.push_back(unpackedMessage(std::exchange(m_assembled, {})));
        } else if (kind == Urgent) {
            messages.push_back(unpackedMessage(payload));
        } else if (kind == Acknowledgement) {
            acknowledged();
        } else {
            requireSound(kind == Heartbeat, "a frame's kind");
        }
        rest.remove_prefix(frameHeaderBytes + length);
    }
    m_input.erase(0, m_input.size() - rest.size());
    return messages;
}

std::optional<std::vector<Archive>> Wire::exchange(int socket)
{
    std::array<char, 1 << 16> buffer; // NOLINT(cppcoreguidelines-pro-type-member-init)
    const auto received = recv(socket, buffer.data(), buffer.size(), MSG_DONTWAIT);
    if (received == 0 || (received < 0 && errno != EAGAIN && errno != EINTR))
        return std::nullopt;
    std::vector<Archive> messages =
        received > 0 ? absorb({buffer.data(), std::size_t(received)}) : std::vector<Archive>();
    if (std::string& due = output(); !due.empty())
        due.erase(0, std::max<i64>(::send(socket, due.data(), due.size(), MSG_DONTWAIT | MSG_NOSIGNAL), 0));
    return messages;
}

short Wire::pollEvents()
{
    return short(output().empty() ? POLLIN : POLLIN | POLLOUT);
}

}
