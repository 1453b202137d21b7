#pragma once

// evoscope._core, which only the package beside it uses. Its types are in evoscope/_core.pyi.

#include "app/families/request.h"
#include "gpu/core/text.h"

#include <fmt/format.h>
#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/map.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

namespace evoscope::python {

namespace nb = nanobind;

template <class T, std::size_t dimensions>
using GivenArray = nb::ndarray<const T, nb::ndim<dimensions>, nb::c_contig, nb::device::cpu>;

/// Python may keep it.
template <class T>
nb::object arrayOf(std::vector<T> values, std::vector<std::size_t> shape = {})
{
    if (shape.empty())
        shape = {values.size()};
    auto* const kept = new std::vector<T>(std::move(values));
    const nb::capsule owner(kept, [](void* held) noexcept { delete static_cast<std::vector<T>*>(held); });
    return nb::ndarray<nb::numpy, T>(kept->data(), shape.size(), shape.data(), owner).cast();
}

void bindEvolving(nb::module_& module);
void bindRecording(nb::module_& module);
void bindSearch(nb::module_& module);
void bindStoredRun(nb::module_& module);

}
