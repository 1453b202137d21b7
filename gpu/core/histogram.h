#pragma once

#include "gpu/core/launch.h"
#include "gpu/core/primitives.h"
#include "gpu/core/snapshot.h"

namespace evoscope::inline EVO_BACKEND {

template <class Scores>
EVO_DEVICE void binScore(int rank, Scores scoreAt, Span<int> bins, Span<double> range)
{
    const int finite = firstWhere(int(bins.size), [&](int other) { return !(fabs(scoreAt(other)) < INFINITY); });
    const double best = scoreAt(0);
    const double worst = scoreAt(greater(finite - 1, 0));
    bins[rank] = Histogram::binOf(scoreAt(rank), best, worst);
    if (rank == 0) {
        range[0] = best;
        range[1] = worst;
    }
}

/// `scoreAt(rank)` gives the scores from best to worst.
template <class Scores>
Histogram histogramOf(Stream& stream, int count, const Scores& scoreAt)
{
    const DeviceArray<int> bins(stream, count);
    const DeviceArray<double> range(stream, 2);
    forEach<binScore<Scores>>(stream, count, scoreAt, view(bins), view(range));
    const RunLengths<Host> runs = runLengths(stream, bins);

    Histogram histogram{download(range, stream), std::vector<int>(Histogram::bins)};
    for (std::size_t run = 0; run < runs.keys.size(); ++run)
        histogram.counts[runs.keys[run]] += runs.lengths[run];
    return histogram;
}

}
