#include "gpu/core/random.h"

namespace evoscope {

u64 drawOnHost(u64 seed, i64 generation, u32 individual, Purpose purpose)
{
    return Random(seed, generation, individual, purpose).wideBits();
}

}
