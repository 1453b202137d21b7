#include "gpu/tuning/space_filling.h"

#include "gpu/core/random.h"

#include <algorithm>

namespace evoscope {

UnitPoint spaceFillingPoint(int dimensions, i64 index, u64 seed)
{
    UnitPoint point;
    std::vector<int> primes;
    for (int base = 2; std::ssize(point) < dimensions; ++base) {
        if (std::ranges::any_of(primes, [&](int prime) { return base % prime == 0; }))
            continue;
        primes.push_back(base);
        double coordinate = 0;
        double weight = 1;
        for (i64 rest = index, place = 0; weight > 1e-9; rest /= base, ++place) {
            weight /= base;
            coordinate += weight * Shuffle(base, Random(seed, place, base, Purpose::Filling))[int(rest % base)];
        }
        point.push_back(coordinate);
    }
    return point;
}

}
