#pragma once

#include <functional>
#include <stdexcept>
#include <string>

// Some long steps cannot be cut into slices of a generation: compiling, or waiting for a program to start. They say
// what they are, and ask whether to give up, through whoever supervises the thread that they run on.

namespace evoscope {

/// The thread's supervisor has asked for the step under way to end.
class Cancelled : public std::runtime_error {
public:
    Cancelled() : std::runtime_error("Interrupted.") {}
};

/// Supervises the thread that made it, for as long as it lives.
class Supervisor {
public:
    /// `show` is given an activity's text as it begins, and an empty text as it ends.
    explicit Supervisor(std::function<bool()> isCancelled, std::function<void(const std::string&)> show = {});
    Supervisor(const Supervisor&) = delete;
    Supervisor& operator=(const Supervisor&) = delete;
    ~Supervisor();

    const std::function<bool()> isCancelled;
    const std::function<void(const std::string&)> show;

private:
    const Supervisor* m_former;
};

/// Announces a long step, for as long as it lives.
class Activity {
public:
    /// `text` is like "Compiling the task".
    explicit Activity(const std::string& text);
    Activity(const Activity&) = delete;
    Activity& operator=(const Activity&) = delete;
    ~Activity();
};

void throwIfCancelled();

}
