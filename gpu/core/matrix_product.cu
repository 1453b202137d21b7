#include "gpu/core/matrix_product.h"

#include "gpu/core/launch.h"

#ifndef __CUDACC__
#include <Eigen/Core>
#endif

namespace evoscope::inline EVO_BACKEND {

#ifdef __CUDACC__

namespace {

__device__ void multiplyCell(i64 index, i64 first, const MatrixProduct& product)
{
    const i64 cell = first + index;
    const i64 rows = product.result.size / product.columns;
    const i64 terms = product.right.size / product.columns;
    const float* const left = &product.left[cell / product.columns * (product.isLeftTransposed ? 1 : terms)];
    const float* const right = &product.right[cell % product.columns];
    const i64 stride = product.isLeftTransposed ? rows : 1;
    float sum = 0;
    EVO_UNROLL_BY(8)
    for (i64 term = 0; term < terms; ++term)
        sum += left[term * stride] * right[term * product.columns];
    product.result[cell] = product.keep == 0 ? sum : product.keep * product.result[cell] + sum;
}

}

void multiplyAsync(Stream& stream, const MatrixProduct& product)
{
    // A card that drives a display ends a kernel that takes seconds.
    const i64 cellsAtOnce = 10'000'000'000 / (product.right.size / product.columns);
    for (i64 first = 0; first < product.result.size; first += cellsAtOnce)
        forEach<multiplyCell>(stream, lesser(cellsAtOnce, product.result.size - first), first, product);
}

#else

void multiplyAsync(Stream& stream, const MatrixProduct& product)
{
    using Matrix = Eigen::Matrix<float, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;
    constexpr i64 width = 128; // Fixed, so that the number of threads does not change the rounding.
    const i64 rows = product.result.size / product.columns;
    const i64 terms = product.right.size / product.columns;
    native(stream).parallelFor((product.columns + width - 1) / width, 1, 0, [&](i64 first, i64 last, void*) {
        for (i64 column = first * width; column < last * width; column += width) {
            const i64 count = lesser(width, product.columns - column);
            auto result = Matrix::Map(product.result.data, rows, product.columns).middleCols(column, count);
            const auto right = Matrix::Map(product.right.data, terms, product.columns).middleCols(column, count);
            if (product.keep == 0)
                result.setZero();
            else
                result *= product.keep;
            if (product.isLeftTransposed)
                result.noalias() += Matrix::Map(product.left.data, terms, rows).transpose() * right;
            else
                result.noalias() += Matrix::Map(product.left.data, rows, terms) * right;
        }
    });
}

#endif

}
