#pragma once

// NVRTC reads this header too.

namespace evoscope::inline on_gpu {

/// A team whose size is chosen at its launch: one block, or from compute capability 9.0 on, several. Each block has
/// its own scratch memory.
class Cluster {
public:
    __device__ Cluster(void* scratch, int blocks)
        : m_scratch(scratch), m_blocks(blocks), m_rank((blocks > 1 ? blockRank() * blockDim.x : 0) + threadIdx.x)
    {
    }

    __device__ int rank() const { return m_rank; }
    __device__ bool leads() const { return m_rank == 0; }
    __device__ Arena scratch() const { return Arena(m_scratch); }

    /// Different warps may call it from different places.
    __device__ void sync() const
    {
#if __CUDA_ARCH__ >= 900
        if (m_blocks > 1) {
            __cluster_barrier_arrive();
            __cluster_barrier_wait();
            return;
        }
#endif
        __barrier_sync(0);
    }

    /// At the same place in each block's scratch memory.
    template <class T>
    __device__ void storeEverywhere(T* place, T value) const
    {
#if __CUDA_ARCH__ >= 900
        if (m_blocks > 1) {
            EVO_UNROLL_BY(1)
            for (int block = 0; block < m_blocks; ++block)
                *static_cast<T*>(__cluster_map_shared_rank(place, block)) = value;
            return;
        }
#endif
        *place = value;
    }

#if __CUDA_ARCH__ >= 900
    __device__ static int blockCount() { return __clusterSizeInBlocks(); }
    __device__ static int blockRank() { return __clusterRelativeBlockRank(); }
#else
    __device__ static int blockCount() { return 1; }
    __device__ static int blockRank() { return 0; }
#endif

private:
    void* m_scratch;
    int m_blocks;
    int m_rank;
};

}
