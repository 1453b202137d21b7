#include "app/service/run_event.h"

#include "app/families/code/untrusted_code.h"
#include "app/io/bad_rows.h"

namespace evoscope {

UserMessage UserMessage::of(const std::exception& error)
{
    UserMessage message{dynamic_cast<const InputError*>(&error)   ? Kind::BadInput
                        : dynamic_cast<const DeviceLost*>(&error) ? Kind::DeviceLost
                                                                  : Kind::Failure,
                        messageOf(error)};
    if (const auto* doubt = dynamic_cast<const AmbiguousTable*>(&error))
        message.preview = doubt->preview;
    if (const auto* refusal = dynamic_cast<const UntrustedCode*>(&error))
        message.untrustedCode = refusal->code;
    if (const auto* rows = dynamic_cast<const BadRows*>(&error))
        message.badRows = rows->causes;
    return message;
}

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
