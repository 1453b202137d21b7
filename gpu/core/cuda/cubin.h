#pragma once

#include "gpu/core/cuda/cuda_stream.h"

#include <memory>

struct CUmod_st; // NOLINT(readability-identifier-naming)

namespace evoscope {

/// Kernels that were compiled at run time, loaded for one stream. Before 12.8, only the driver's interface can do that.
class Cubin {
public:
    /// `image` is machine code or PTX.
    Cubin(CudaStream& stream, const std::string& image);
    Cubin(const Cubin&) = delete;
    Cubin& operator=(const Cubin&) = delete;
    ~Cubin();

    /// The kernel takes an Items, and then `arguments`.
    void launch(const char* kernel, int lanes, Grid grid, std::vector<const void*> arguments);

    /// Whether it was compiled for compute capability 9.0 or later.
    bool hasClusters(const char* kernel) const;

private:
    CudaStream& m_stream;
    std::shared_ptr<CUmod_st> m_module;
};

}
