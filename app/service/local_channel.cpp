#include "app/service/blocking_queue.h"
#include "app/service/run_channel.h"
#include "app/service/run_driver.h"
#include "gpu/core/activity.h"

#include <thread>

namespace evoscope {
namespace {

/// One thread alone touches the run and its device, and sleeps when there is nothing to do. Another answers questions.
class LocalChannel final : public RunChannel {
public:
    explicit LocalChannel(std::function<void()> announce) : m_announce(std::move(announce)) {}

    void send(RunCommand command) override { m_commands.push(std::move(command)); }
    void ask(Archive question) override { m_questions.push(std::move(question)); }

    std::optional<RunEvent> receive() override
    {
        const std::scoped_lock lock(m_mutex);
        return std::exchange(m_event, std::nullopt);
    }

    void awaitEvent() override
    {
        std::unique_lock lock(m_mutex);
        m_posted.wait(lock, [&] { return m_event.has_value(); });
    }

    void end() override { m_worker.request_stop(); }

    void join() override
    {
        end();
        if (m_worker.joinable())
            m_worker.join();
    }

private:
    void post(RunEvent event)
    {
        const std::scoped_lock lock(m_mutex);
        if (event.setup)
            m_answer = event.setup->problem.answer;
        if (m_event) {
            m_event->append(std::move(event));
            return;
        }
        m_event = std::move(event);
        m_posted.notify_one();
        m_announce();
    }

    void drive(const std::stop_token& stop)
    {
        RunDriver driver([this](RunEvent event) { post(std::move(event)); });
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

    void answerQuestions(const std::stop_token& stop)
    {
        while (auto question = m_questions.pop(stop)) {
            std::unique_lock lock(m_mutex);
            const Answerer answerer = m_answer;
            lock.unlock();
            Archive answer;
            try {
                answer = answerer(*question);
            } catch (const std::exception&) { // NOLINT(bugprone-empty-catch): an empty answer says that it failed.
            }
            post({.answers = {{std::move(*question), std::move(answer)}}});
        }
    }

    std::function<void()> m_announce;
    BlockingQueue<RunCommand> m_commands;
    BlockingQueue<Archive> m_questions;

    std::mutex m_mutex;
    std::condition_variable m_posted;
    std::optional<RunEvent> m_event;
    Answerer m_answer;

    std::jthread m_answering{[this](const std::stop_token& stop) { answerQuestions(stop); }};
    std::jthread m_worker{[this](const std::stop_token& stop) { drive(stop); }};
};

}

std::unique_ptr<RunChannel> openLocalChannel(std::function<void()> announce)
{
    return std::make_unique<LocalChannel>(std::move(announce));
}

}
