#include "app/service/run_event.h"

namespace evoscope {

void RunEvent::append(RunEvent later)
{
    if (later.setup)
        setup = std::move(later.setup);
    if (later.status)
        status = std::move(later.status);
    if (later.lowerBound)
        lowerBound = later.lowerBound;
    entry.append(std::move(later.entry));
    std::ranges::move(later.messages, std::back_inserter(messages));
    std::ranges::move(later.answers, std::back_inserter(answers));
}

}
