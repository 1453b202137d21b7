#include "app/service/mailbox.h"

#include "gpu/core/activity.h"

namespace evoscope {

void Mailbox::post(RunEvent event)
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

std::optional<RunEvent> Mailbox::take()
{
    const std::scoped_lock lock(m_mutex);
    return std::exchange(m_event, std::nullopt);
}

void Mailbox::await()
{
    std::unique_lock lock(m_mutex);
    m_posted.wait(lock, [&] { return m_event.has_value(); });
}

void Mailbox::answerQuestions(const std::stop_token& stop)
{
    const Supervisor supervisor([&] { return stop.stop_requested(); });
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

}
