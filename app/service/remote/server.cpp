#include "app/service/remote/server.h"

#include "app/io/file_descriptor.h"
#include "app/runs/run_file.h"
#include "app/runs/run_folder.h"
#include "app/service/remote/outbox.h"
#include "app/service/remote/wire.h"
#include "app/service/run_channel.h"

#include <poll.h>
#include <sys/eventfd.h>
#include <sys/socket.h>

namespace evoscope::remote {
namespace {

constexpr std::chrono::seconds viewersLongestSilence(60);
constexpr double secondsBetweenUpdates = 1.0 / 30;

class RunServer {
public:
    RunServer(int listener, const std::string& id, int interrupt)
        : m_listener(listener), m_interrupt(interrupt), m_path(servedPath(id))
    {
    }

    void serve()
    {
        while (waitAndAccept()) {
            if (auto event = m_channel->receive())
                absorb(std::move(*event));
            try {
                converse();
            } catch (const std::exception& error) {
                dropViewer(error);
            }
            if (!m_wire && hasDoneAll() && m_outbox.status().state != RunState::Running)
                break;
        }
        m_channel->join();
        std::error_code ignored;
        remove(uploadedTrunk(), ignored);
        if (!m_isDelivered && exists(m_path, ignored))
            leaveOpen(m_path);
    }

private:
    bool hasDoneAll() const { return m_outbox.status().commandsDone == m_commandsGiven; }
    Path uploadedTrunk() const { return Path(m_path).replace_extension(".trunk"); }

    /// A new viewer takes the place of one whose link has died unnoticed. Returns false after an interrupt.
    bool waitAndAccept()
    {
        const bool isBehind = m_hasJoined && m_wire->isIdle() && m_outbox.isBehind();
        std::array<pollfd, 4> sources{{{m_interrupt, POLLIN},
                                       {m_listener, POLLIN},
                                       {m_news.get(), POLLIN},
                                       {m_socket.get(), m_wire ? m_wire->pollEvents() : short(0)}}};
        poll(sources.data(), sources.size(), isBehind ? 10 : 1000);
        if (eventfd_t count = 0; sources[2].revents != 0)
            eventfd_read(m_news.get(), &count);
        if (sources[1].revents != 0) {
            if (FileDescriptor socket(accept4(m_listener, nullptr, nullptr, SOCK_CLOEXEC)); isOwnSocket(socket.get())) {
                hangUp();
                m_socket = std::move(socket);
                m_wire.emplace();
            }
        }
        return sources[0].revents == 0;
    }

    void absorb(RunEvent event)
    {
        m_outbox.absorb(std::move(event));
        if (!hasDoneAll())
            return;
        if (std::exchange(m_isSaving, false))
            m_outbox.wantCheckpoint();
        askWaitingQuestions();
    }

    /// They need the problem, which the commands before them may still be loading.
    void askWaitingQuestions()
    {
        for (Archive& question : std::exchange(m_questions, {}))
            m_channel->ask(std::move(question));
    }

    void converse()
    {
        if (!m_wire)
            return;
        const auto messages = m_wire->exchange(m_socket.get());
        if (!messages || m_wire->silence() > viewersLongestSilence) {
            hangUp();
            return;
        }
        for (const Archive& message : *messages)
            std::visit([this](auto&& each) { handle(std::forward<decltype(each)>(each)); }, decodeForServer(message));
        if (m_hasJoined)
            report();
    }

    void report()
    {
        if (const auto update = m_outbox.urgent())
            m_wire->sendUrgent(encode(ToViewer(*update)));
        const bool isRunning = m_outbox.status().state == RunState::Running;
        if (!m_wire->isIdle() || (isRunning && m_sinceUpdate.seconds() < secondsBetweenUpdates))
            return;
        if (auto update = m_outbox.next(hasDoneAll() ? std::optional(m_serial) : std::nullopt)) {
            m_outbox.noteSent(m_wire->send(encode(ToViewer(std::move(*update)))));
            m_sinceUpdate.restart();
        }
    }

    void hangUp()
    {
        m_socket = FileDescriptor();
        m_wire.reset();
        m_hasJoined = false;
        m_outbox.dismiss();
    }

    /// The run goes on.
    void dropViewer(const std::exception& error)
    {
        m_wire->sendUrgent(
            encode(ToViewer(Update{.messages = {{UserMessage::Kind::Failure, abbreviated(messageOf(error), 600)}}})));
        const std::string& lastWords = m_wire->output();
        send(m_socket.get(), lastWords.data(), lastWords.size(), MSG_DONTWAIT | MSG_NOSIGNAL);
        hangUp();
    }

    void give(RunCommand command)
    {
        ++m_commandsGiven;
        m_channel->send(std::move(command));
    }

    void handle(const Join& join)
    {
        if (std::exchange(m_join, join).viewer != join.viewer)
            m_serial = 0;
        m_hasJoined = true;
        m_isDelivered = false;
        m_outbox.greet(join);
        if (!m_hasBegun) {
            give(command::SetDevice{join.device});
            give(command::SetPace{join.pace});
            if (exists(m_path))
                openFile();
        }
        m_wire->send(encode(ToViewer(Welcome{m_hasBegun, !join.trunk.empty() && exists(servedPath(join.trunk))})));
    }

    void openFile()
    {
        m_hasBegun = true;
        give(command::Open{m_path, m_join.trust});
        const std::string reason = RunFile(m_path).manifest().stopped;
        if (m_join.expectsRunning && (reason.empty() || reason == stopped::interrupted))
            give(command::Continue());
    }

    void begin(Order order)
    {
        if (std::exchange(m_hasBegun, true))
            return;
        if (auto* start = std::get_if<command::StartFromSpec>(&order.command)) {
            start->output = m_path;
            give(*start);
        } else if (const auto* branch = std::get_if<command::Branch>(&order.command)) {
            const Path trunk = order.file.empty() ? servedPath(m_join.trunk) : uploadedTrunk();
            if (!order.file.empty())
                writeFile(trunk, order.file);
            give(command::Branch{trunk, branch->generation, branch->settings, m_join.trust, m_path});
        } else {
            writeFile(m_path, order.file);
            openFile();
        }
    }

    void handle(Order order)
    {
        if (order.serial == 0) {
            begin(std::move(order));
        } else if (order.serial > m_serial) {
            m_serial = order.serial;
            m_isSaving |= std::holds_alternative<command::Save>(order.command);
            give(std::move(order.command));
        }
    }

    void handle(Question asked)
    {
        m_questions.push_back(std::move(asked.question));
        if (hasDoneAll())
            askWaitingQuestions();
    }

    void handle(Farewell) { m_isDelivered = true; }

    int m_listener;
    int m_interrupt;
    Path m_path;
    FileDescriptor m_news{eventfd(0, EFD_CLOEXEC)};
    std::unique_ptr<RunChannel> m_channel = openLocalChannel([this] { eventfd_write(m_news.get(), 1); });
    Outbox m_outbox;
    FileDescriptor m_socket;
    std::optional<Wire> m_wire;
    Join m_join;
    std::vector<Archive> m_questions;
    Stopwatch m_sinceUpdate;
    i64 m_commandsGiven = 0;
    i64 m_serial = 0;
    bool m_hasJoined = false;
    bool m_hasBegun = false;
    bool m_isSaving = false;
    bool m_isDelivered = false;
};

}

void ownRun(int listener, const std::string& id, int interrupt)
{
    RunServer(listener, id, interrupt).serve();
}

}
