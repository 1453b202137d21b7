#pragma once

#include <chrono>
#include <condition_variable>
#include <deque>
#include <mutex>
#include <optional>
#include <stop_token>

namespace evoscope {

template <class Item>
class BlockingQueue {
public:
    using Time = std::chrono::steady_clock::time_point;

    void push(Item item)
    {
        const std::scoped_lock lock(m_mutex);
        m_items.push_back(std::move(item));
        m_pushed.notify_one();
    }

    /// Empty if there is still none at the deadline or after a stop.
    std::optional<Item> pop(const std::stop_token& stop, std::optional<Time> deadline = {})
    {
        std::unique_lock lock(m_mutex);
        const auto hasItem = [&] { return !m_items.empty(); };
        if (!(deadline ? m_pushed.wait_until(lock, stop, *deadline, hasItem) : m_pushed.wait(lock, stop, hasItem)))
            return std::nullopt;
        std::optional<Item> item = std::move(m_items.front());
        m_items.pop_front();
        return item;
    }

private:
    std::mutex m_mutex;
    std::condition_variable_any m_pushed;
    std::deque<Item> m_items;
};

}
