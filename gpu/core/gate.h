#pragma once

// NVRTC reads this header too.

#include "gpu/core/portable.h"

#ifndef __CUDACC_RTC__
#include <ctime>
#endif

namespace evoscope {

/// A word on the device that turns the rest of a batch of kernels into nothing, without a trip to the host. The end of
/// a generation may close it, and so does any episode that finds the slice's time used up. All zero is open.
struct StreamGate {
    int isClosed = 0;
    int isOutOfTime = 0;
    i64 deadline = 0;

    /// The first caller starts the clock, and always gets true, so that every slice achieves something.
    EVO_SHARED bool hasTime(i64 nanoseconds)
    {
        volatile StreamGate& shared = *this; // Threads race here, and any of their values will do.
        const i64 time = now();
        const i64 end = shared.deadline;
        if (end == 0)
            shared.deadline = time + nanoseconds;
        if (end == 0 || time < end)
            return true;
        shared.isOutOfTime = 1;
        shared.isClosed = 1;
        return false;
    }

private:
    EVO_SHARED static i64 now()
    {
#ifdef __CUDA_ARCH__
        i64 time;
        asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(time));
        return time;
#else
        timespec time{};
        clock_gettime(CLOCK_MONOTONIC_COARSE, &time);
        return time.tv_sec * 1'000'000'000 + time.tv_nsec;
#endif
    }
};

/// What work that can be cut short is told of the slice in which it runs.
struct TimeSlice {
    StreamGate* gate = nullptr;
    i64 nanoseconds = 0;
    u32 attempt = 0;        ///< The same for all slices of one piece of work, and never 0.
    bool isResumed = false; ///< An earlier slice of this attempt ran out of time.

    EVO_SHARED bool hasTime() const { return gate->hasTime(nanoseconds); }
};

}
