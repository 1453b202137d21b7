#include "app/service/mailbox.h"
#include "app/service/remote/remote_run.h"
#include "app/service/run_channel.h"
#include "gpu/core/activity.h"

#include <sys/eventfd.h>

namespace evoscope {
namespace {

class RemoteChannel final : public RunChannel {
public:
    RemoteChannel(Computer computer, std::function<void()> announce)
        : m_computer(std::move(computer)), m_mailbox(std::move(announce))
    {
    }

    void send(RunCommand command) override
    {
        m_commands.push(std::move(command));
        wake();
    }

    /// A program may exist only there. All other code answers here, which is quicker and spares the link.
    void ask(Archive question) override
    {
        m_isProgram ? m_questions.push(std::move(question)) : m_mailbox.ask(std::move(question));
        wake();
    }

    std::optional<RunEvent> receive() override { return m_mailbox.take(); }
    void awaitEvent() override { m_mailbox.await(); }
    void end() override { m_worker.request_stop(); }

    void join() override
    {
        end();
        if (m_worker.joinable())
            m_worker.join();
    }

private:
    void wake() const { eventfd_write(m_wake.get(), 1); }

    void drive(const std::stop_token& stop)
    {
        remote::RemoteRun run(m_computer, [this](RunEvent event) {
            if (event.setup)
                m_isProgram = event.setup->spec.input->isProgram();
            m_mailbox.post(std::move(event));
        });
        const Supervisor supervisor([&] { return stop.stop_requested(); },
                                    [&](const std::string& text) { run.showActivity(text); });
        const std::stop_callback onStop(stop, [this] { wake(); });
        for (eventfd_t count = 0;; run.work(m_wake.get())) {
            eventfd_read(m_wake.get(), &count);
            const bool isLast = stop.stop_requested();
            while (const auto command = m_commands.pop(stop, std::chrono::steady_clock::now()))
                run.execute(*command);
            while (auto question = m_questions.pop(stop, std::chrono::steady_clock::now()))
                run.ask(std::move(*question));
            if (isLast)
                break;
        }
        run.finish();
    }

    Computer m_computer;
    Mailbox m_mailbox;
    BlockingQueue<RunCommand> m_commands;
    BlockingQueue<Archive> m_questions;
    std::atomic<bool> m_isProgram = false;
    FileDescriptor m_wake{eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK)};
    std::jthread m_worker{[this](const std::stop_token& stop) { drive(stop); }};
};

}

std::unique_ptr<RunChannel> openRemoteChannel(Computer computer, std::function<void()> announce)
{
    return std::make_unique<RemoteChannel>(std::move(computer), std::move(announce));
}

}
