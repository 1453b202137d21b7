#include "gpu/backend.h"

#include "gpu/tasks/built_in.h"

namespace evoscope::inline EVO_BACKEND {

Algorithm gaAlgorithm();
Algorithm neatAlgorithm();

const Backend& backend()
{
    static const Backend parts{{gaAlgorithm(), neatAlgorithm()}, builtInTasks(), selfCheck};
    return parts;
}

}
