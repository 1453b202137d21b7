#pragma once

#include "gpu/core/primitives.h"
#include "gpu/core/ragged.h"
#include "gpu/core/random.h"
#include "gpu/core/selection.h"
#include "gpu/networks/genome.h"
#include "gpu/search/grid_archive.h"
#include "gpu/search/pareto_selection.h"

namespace evoscope {

template <class Memory>
struct Matrix {
    int rows = 0;
    int columns = 0;
    Array<Memory, float> cells;

    static void fields(auto visit, auto&... self)
    {
        visit("rows", self.rows...);
        visit("columns", self.columns...);
        visit("cells", self.cells...);
    }
};

struct Rgb {
    u8 red, green, blue;

    bool operator==(const Rgb&) const = default;
};

/// Two ragged arrays and a plain one, nested.
template <class Memory>
struct Herd {
    Ragged<Memory, Neuron> neurons;
    Ragged<Memory, Connection> connections;
    Array<Memory, float> weightSums;

    static void fields(auto visit, auto&... self)
    {
        visit("neurons", self.neurons...);
        visit("connections", self.connections...);
        visit("weight_sums", self.weightSums...);
    }
};

/// Small kernels for the tests, compiled for each back end.
struct Probes {
    void (*addOne)(Stream&, Matrix<View>);
    void (*invertImages)(Stream&, Ragged<View, Rgb>);
    void (*sumWeights)(Stream&, Herd<View>);
    bool (*ranOnGpu)(Stream&);
    RunLengths<Host> (*runLengthsOfPointer)(Stream&, int* keys, i64 count);
    RunLengths<Host> (*runLengthsOfThrustVector)(Stream&, const std::vector<int>& keys);

    /// The first `count` words of Random, or of cuRAND's own generator for the same counter.
    std::vector<u32> (*randomBits)(Stream&, u64 seed, int generation, int count, bool byCurand);
    std::vector<float> (*normals)(Stream&, int count);

    /// What a warp or a block finds: the sum, twice, the minimum, its leader's rank plus 7, and the odd values.
    std::vector<int> (*teamwork)(Stream&, bool byBlock, const std::vector<int>& values, i64 scratchBytes);

    /// How often each rank wins the roulette.
    std::vector<int> (*spin)(Stream&, const std::vector<i64>& costs, Scaling, int spins);

    /// The child of a and b, which keeps `length` nodes of a from `first` on.
    std::vector<int> (*cross)(Stream&, bool isMapped, const std::vector<int>& a, const std::vector<int>& b, int first,
                              int length);

    /// The new `result` of a MatrixProduct.
    std::vector<float> (*multiply)(Stream&, const std::vector<float>& result, const std::vector<float>& left,
                                   const std::vector<float>& right, int columns, bool isLeftTransposed, float keep);

    /// How many evaluations MatrixAdaptation needs to bring `cost` below 1e-6, from all ones. It gives up at 100,000.
    int (*minimise)(Stream&, int dimensions, bool isDiagonal, u64 seed, double (*cost)(Span<float>));

    Survivors<Host> (*select)(Stream&, const ParetoOptions&, const std::vector<Evaluated>& candidates, int survivors);

    /// Offers them `rows` at a time, each with its own number as its vector, and returns the vectors that are kept.
    std::vector<float> (*fillArchive)(Stream&, const ArchiveGrid&, const std::vector<Evaluated>& results, int rows,
                                      double floor, Snapshot&);
};

const Probes& probes();

inline namespace on_cpu {
const Probes& backendProbes();
}

inline namespace on_gpu {
const Probes& backendProbes();
}

}
