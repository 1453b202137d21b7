#pragma once

#include "gpu/core/device_array.h"

#include <vector>

// A *shape* is a struct template whose first argument says where its arrays live, and which lists its fields once:
//
//     template <class Memory>
//     struct Matrix {
//         int columns;
//         Array<Memory, float> cells;
//
//         static void fields(auto visit, auto&... self)
//         {
//             visit("columns", self.columns...);
//             visit("cells", self.cells...);
//         }
//     };
//
// upload(), download() and view() follow that list, as does archive.h. Fields are plain values, arrays or shapes.

namespace evoscope {

struct Host {
    template <class T>
    using Array = std::vector<T>;
};

struct Device {
    template <class T>
    using Array = DeviceArray<T>;
};

namespace detail {

struct IgnoreFields {
    void operator()(const char*, const auto&...) const {}
};

template <class T>
concept HasFields = requires(T& value) { T::fields(IgnoreFields{}, value); };

template <class T>
void copyField(T& to, const T& from, Stream*)
{
    to = from;
}

template <class T>
void copyField(DeviceArray<T>& to, const std::vector<T>& from, Stream* stream)
{
    to = DeviceArray<T>(*stream, from.size());
    stream->uploadAsync(to.data(), from.data(), to.bytes());
}

template <class T>
void copyField(std::vector<T>& to, const Span<T>& from, Stream* stream)
{
    to.resize(from.size);
    stream->downloadAsync(to.data(), from.data, from.size * sizeof(T));
}

template <class T>
void copyField(Span<T>& to, const DeviceArray<T>& from, Stream*)
{
    to = {from.data(), from.size()};
}

template <class T>
void copyField(Span<T>& to, const std::vector<T>& from, Stream*)
{
    to = {const_cast<T*>(from.data()), i64(from.size())}; // Like a pointer, a view does not pass constness on.
}

template <HasFields To, HasFields From>
    requires(!std::is_same_v<To, From>)
void copyField(To& to, const From& from, Stream* stream)
{
    To::fields([&](const char*, auto& target, const auto& source) { copyField(target, source, stream); }, to, from);
}

/// `T`, an array or a shape, as it is in another memory space.
template <class Memory, class T>
struct Relocated;

template <class Memory, template <class...> class Shape, class Old, class... Rest>
struct Relocated<Memory, Shape<Old, Rest...>> {
    static_assert(HasFields<Shape<Old, Rest...>>); // As a constraint, nvcc 12.0 fails it when Rest is empty.
    using Type = Shape<Memory, Rest...>;
};

template <class Memory, class T>
struct Relocated<Memory, std::vector<T>> {
    using Type = Array<Memory, T>;
};

template <class Memory, class T>
struct Relocated<Memory, DeviceArray<T>> : Relocated<Memory, std::vector<T>> {};

template <class Memory, class T>
struct Relocated<Memory, Span<T>> : Relocated<Memory, std::vector<T>> {};

template <class Memory, class T>
auto relocate(const T& from, Stream* stream)
{
    typename Relocated<Memory, T>::Type to{};
    copyField(to, from, stream);
    return to;
}

}

/// What a kernel is given. It points into `owner`.
auto view(const auto& owner)
{
    return detail::relocate<View>(owner, nullptr);
}

auto upload(const auto& host, Stream& stream)
{
    return detail::relocate<Device>(host, &stream);
}

/// Waits for the device once, however many arrays there are.
auto download(const auto& device, Stream& stream)
{
    auto host = detail::relocate<Host>(view(device), &stream);
    stream.synchronize();
    return host;
}

}
