#pragma once

// The GPU's teams. cpu/team.h describes their interface.

namespace evoscope::inline on_gpu {

class Warp {
public:
    __device__ explicit Warp(void* scratch = nullptr) : m_scratch(scratch) {}

    __device__ static int rank() { return threadIdx.x % 32; }
    __host__ __device__ static constexpr int size() { return 32; }
    __device__ static bool leads() { return rank() == 0; }
    __device__ static Share share(int count) { return {rank(), count, size()}; }
    __device__ Arena scratch() const { return Arena(m_scratch); }
    __device__ static void sync() { __syncwarp(); }
    __device__ static void add(int& target, int amount) { atomicAdd(&target, amount); }

    __device__ static u64 unite(u64 bits)
    {
#if __CUDA_ARCH__ >= 800
        return u64(__reduce_or_sync(everyLane, u32(bits >> 32))) << 32 | __reduce_or_sync(everyLane, u32(bits));
#else
        for (int distance = 16; distance > 0; distance /= 2)
            bits |= __shfl_xor_sync(everyLane, bits, distance);
        return bits;
#endif
    }

    template <class T>
    __device__ static T sum(T value)
    {
#if __CUDA_ARCH__ >= 800
        if constexpr (sizeof(T) == 4 && T(1) / 2 == 0) {
            return __reduce_add_sync(everyLane, value);
        } else
#endif
        {
            for (int distance = 16; distance > 0; distance /= 2)
                value += __shfl_xor_sync(everyLane, value, distance);
            return value;
        }
    }

    template <class T>
    __device__ static T min(T value)
    {
#if __CUDA_ARCH__ >= 800
        if constexpr (sizeof(T) == 4 && T(1) / 2 == 0) {
            return __reduce_min_sync(everyLane, value);
        } else if constexpr (sizeof(T) == 8 && T(1) / 2 == 0 && T(-1) < T(0)) {
            const int high = min(int(value >> 32));
            return T(u64(high) << 32 | min(int(value >> 32) == high ? u32(value) : ~0U));
        } else
#endif
            return minByShuffles(value);
    }

    template <class T>
    __device__ static T minByShuffles(T value)
    {
        for (int distance = 16; distance > 0; distance /= 2)
            value = lesser(value, __shfl_xor_sync(everyLane, value, distance));
        return value;
    }

    template <class T>
    __device__ static T broadcast(T value, int rank = 0)
    {
        return __shfl_sync(everyLane, value, rank);
    }

    __device__ static Scan count(bool flag)
    {
        const u32 flags = __ballot_sync(everyLane, flag);
        return {__popc(flags & ((1U << rank()) - 1)), __popc(flags)};
    }

    __device__ static Scan scan(int value)
    {
        int running = value;
        for (int distance = 1; distance < 32; distance *= 2) {
            const int lower = __shfl_up_sync(everyLane, running, distance);
            running += rank() >= distance ? lower : 0;
        }
        return {running - value, broadcast(running, 31)};
    }

private:
    static constexpr u32 everyLane = ~0U;

    void* m_scratch;
};

template <int count>
struct LaneGroup {
    Strided scratch{};

    __device__ static int rank() { return threadIdx.x % count; }
    __host__ __device__ static constexpr int size() { return count; }
    __device__ static bool leads() { return rank() == 0; }

    __device__ static void sync()
    {
        if constexpr (count > 1)
            __syncwarp(members());
    }

    /// Every lane gets the same bits.
    __device__ static float sum(float value)
    {
        for (int distance = 1; distance < count; distance *= 2)
            value += __shfl_xor_sync(members(), value, distance);
        return value;
    }

    template <class T>
    __device__ static T broadcast(T value, int rank = 0)
    {
        return count == 1 ? value : __shfl_sync(members(), value, rank, count);
    }

private:
    __device__ static u32 members() { return ~0U >> (32 - count) << (threadIdx.x % 32 - rank()); }
};

template <int lanes>
class BlockOf {
public:
    __device__ explicit BlockOf(void* scratch = nullptr) : m_scratch(scratch) {}

    __device__ static int rank() { return threadIdx.x; }
    __host__ __device__ static constexpr int size() { return lanes; }
    __device__ static bool leads() { return rank() == 0; }
    __device__ static Share share(int count) { return {rank(), count, size()}; }
    __device__ Arena scratch() const { return Arena(m_scratch); }
    __device__ static Share shareByWarp(int count) { return {rank() / 32, count, size() / 32}; }
    __device__ static void sync() { __syncthreads(); }
    __device__ static void add(int& target, int amount) { atomicAdd(&target, amount); }

    template <class T>
    __device__ static T sum(T value)
    {
        return Warp::sum(fromEachWarp(Warp::sum(value), T(0)));
    }

    template <class T>
    __device__ static T min(T value)
    {
        return Warp::min(fromEachWarp(Warp::min(value), value));
    }

    template <class T>
    __device__ static T broadcast(T value, int rank = 0)
    {
        return Warp::broadcast(fromEachWarp(Warp::broadcast(value, rank % 32), value), rank / 32);
    }

    __device__ static Scan count(bool flag) { return acrossWarps(Warp::count(flag)); }
    __device__ static Scan scan(int value) { return acrossWarps(Warp::scan(value)); }

private:
    /// Gives lane k of every warp the value of warp k, and `padding` to the lanes left over.
    template <class T>
    __device__ static T fromEachWarp(T value, T padding)
    {
        __shared__ T values[size() / 32];
        sync();
        if (Warp::leads())
            values[rank() / 32] = value;
        sync();
        return Warp::rank() < size() / 32 ? values[Warp::rank()] : padding;
    }

    __device__ static Scan acrossWarps(Scan inWarp)
    {
        const Scan warps = Warp::scan(fromEachWarp(inWarp.total, 0));
        return {Warp::broadcast(warps.before, rank() / 32) + inWarp.before, warps.total};
    }

    void* m_scratch;
};

using Block = BlockOf<256>;
using WideBlock = BlockOf<1024>;

__device__ inline int fetchAdd(int& target, int amount)
{
    return atomicAdd(&target, amount);
}

__device__ inline i64 fetchAdd(i64& target, i64 amount)
{
    return atomicAdd(reinterpret_cast<unsigned long long*>(&target), amount);
}

__device__ inline void raiseTo(int& target, int value)
{
    atomicMax(&target, value);
}

__device__ inline void raiseTo(u64& target, u64 value)
{
    atomicMax(reinterpret_cast<unsigned long long*>(&target), value);
}

}
