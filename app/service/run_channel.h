#pragma once

#include "app/runs/run_link.h"
#include "app/service/run_command.h"
#include "app/service/run_event.h"

namespace evoscope {

/// A front end's only way to one run. Nothing here waits unless it says so.
class RunChannel {
public:
    virtual ~RunChannel() = default;

    /// Commands are carried out in order, between slices of work.
    virtual void send(RunCommand command) = 0;

    /// A question for the problem's own code. It does not wait for the run, nor the run for it.
    virtual void ask(Archive question) = 0;

    /// All that has happened since the last call, if anything has.
    virtual std::optional<RunEvent> receive() = 0;

    /// Waits until there is something to receive.
    virtual void awaitEvent() = 0;

    /// The run carries out what was sent, is saved, and says in its last status that it has ended.
    virtual void end() = 0;

    /// The same, but waits.
    virtual void join() = 0;
};

/// A run on threads of this process. `announce` is called, on one of them, when there is something new to receive.
std::unique_ptr<RunChannel> openLocalChannel(std::function<void()> announce);

/// A run on another computer. Its events name a copy of its file here, which is kept up to date.
std::unique_ptr<RunChannel> openRemoteChannel(Computer computer, std::function<void()> announce);

}
