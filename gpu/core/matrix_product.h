#pragma once

#include "gpu/core/stream.h"

namespace evoscope {

/// result = keep * result + left * right, for matrices that are stored row by row.
struct MatrixProduct {
    Span<float> result;
    Span<float> left;
    Span<float> right;
    int columns = 0; ///< Of `result` and of `right`.
    bool isLeftTransposed = false;
    float keep = 0;
};

inline namespace EVO_BACKEND {

void multiplyAsync(Stream& stream, const MatrixProduct& product);

}
}
