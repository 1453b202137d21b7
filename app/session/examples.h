#pragma once

#include "app/session/request.h"
#include "ui/panels/welcome.h"

namespace evoscope {

struct Example {
    ExampleCard card;
    Request request;
    double pace; ///< Slow enough to watch.
};

const std::vector<Example>& examples();

/// That of the first example with this input; flat out if there is none.
double paceFor(const std::string& input);

}
