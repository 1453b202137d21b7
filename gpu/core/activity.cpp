#include "gpu/core/activity.h"

#include <utility>

namespace evoscope {

namespace {

thread_local const Supervisor* threadSupervisor = nullptr;

void showActivity(const std::string& text)
{
    if (threadSupervisor && threadSupervisor->show)
        threadSupervisor->show(text);
}

}

Supervisor::Supervisor(std::function<bool()> isCancelled, std::function<void(const std::string&)> show)
    : isCancelled(std::move(isCancelled)), show(std::move(show)), m_former(std::exchange(threadSupervisor, this))
{
}

Supervisor::~Supervisor()
{
    threadSupervisor = m_former;
}

Activity::Activity(const std::string& text)
{
    showActivity(text);
}

Activity::~Activity()
{
    showActivity({});
}

void throwIfCancelled()
{
    if (threadSupervisor && threadSupervisor->isCancelled())
        throw Cancelled();
}

}
