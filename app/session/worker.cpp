#include "app/session/worker.h"

#include "gpu/core/activity.h"

namespace evoscope {

Worker::Worker(std::function<void()> announceMail)
    : m_mailbox(std::move(announceMail)), m_thread([this](const std::stop_token& stop) { serve(stop); })
{
}

void Worker::send(Command command)
{
    const std::scoped_lock lock(m_mutex);
    m_commands.push_back(std::move(command));
    m_sent.notify_one();
}

void Worker::join()
{
    end();
    if (m_thread.joinable())
        m_thread.join();
}

void Worker::serve(const std::stop_token& stop)
{
    RunDriver driver(m_mailbox);
    const Supervisor supervisor([&] { return stop.stop_requested(); },
                                [&](const std::string& text) { driver.showActivity(text); });
    const auto attempt = [&](const Command& command) {
        try {
            command(driver);
        } catch (const std::exception& error) {
            driver.fail(error);
        }
    };
    while (const Command command = next(stop, driver))
        attempt(command);
    attempt(&RunDriver::release);
    driver.finish();
}

Worker::Command Worker::next(const std::stop_token& stop, const RunDriver& driver)
{
    std::unique_lock lock(m_mutex);
    const auto hasCommand = [&] { return !m_commands.empty(); };
    const auto due = driver.due();
    if (due ? m_sent.wait_until(lock, stop, *due, hasCommand) : m_sent.wait(lock, stop, hasCommand)) {
        Command command = std::move(m_commands.front());
        m_commands.pop_front();
        return command;
    }
    return stop.stop_requested() ? Command() : &RunDriver::work;
}

}
