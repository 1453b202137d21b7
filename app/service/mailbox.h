#pragma once

#include "app/service/blocking_queue.h"
#include "app/service/run_event.h"

#include <thread>

namespace evoscope {

/// Where a channel's events wait for the front end. Any thread may call it.
class Mailbox {
public:
    explicit Mailbox(std::function<void()> announce) : m_announce(std::move(announce)) {}

    void post(RunEvent event);
    std::optional<RunEvent> take();
    void await();

    /// The problem of the latest setup answers it, on a thread of its own.
    void ask(Archive question) { m_questions.push(std::move(question)); }

private:
    void answerQuestions(const std::stop_token& stop);

    std::function<void()> m_announce;
    BlockingQueue<Archive> m_questions;
    std::mutex m_mutex;
    std::condition_variable m_posted;
    std::optional<RunEvent> m_event;
    Answerer m_answer;
    std::jthread m_answering{[this](const std::stop_token& stop) { answerQuestions(stop); }};
};

}
