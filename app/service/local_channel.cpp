#include "app/service/mailbox.h"
#include "app/service/run_channel.h"
#include "app/service/run_driver.h"
#include "gpu/core/activity.h"

#include <thread>

namespace evoscope {
namespace {

/// One thread alone touches the run and its device, and sleeps when there is nothing to do.
class LocalChannel final : public RunChannel {
public:
    explicit LocalChannel(std::function<void()> announce) : m_mailbox(std::move(announce)) {}

    void send(RunCommand command) override { m_commands.push(std::move(command)); }
    void ask(Archive question) override { m_mailbox.ask(std::move(question)); }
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
    void drive(const std::stop_token& stop)
    {
        RunDriver driver([this](RunEvent event) { m_mailbox.post(std::move(event)); });
        const Supervisor supervisor([&] { return stop.stop_requested(); },
                                    [&](const std::string& text) { driver.showActivity(text); });
        for (;;) {
            if (const auto command = m_commands.pop(stop, driver.due()))
                driver.execute(*command);
            else if (stop.stop_requested())
                break;
            else
                driver.work();
        }
        driver.finish();
    }

    Mailbox m_mailbox;
    BlockingQueue<RunCommand> m_commands;
    std::jthread m_worker{[this](const std::stop_token& stop) { drive(stop); }};
};

}

std::unique_ptr<RunChannel> openLocalChannel(std::function<void()> announce)
{
    return std::make_unique<LocalChannel>(std::move(announce));
}

}
