#pragma once

#include "gpu/core/deep_copy.h"
#include "gpu/core/errors.h"

#include <map>
#include <string>

namespace evoscope {

struct TypedArray {
    std::string type; ///< One element's layout, in NumPy's notation: "f4", or "u4,u4,f4" for a record.
    std::string bytes;

    bool operator==(const TypedArray&) const = default;
};

/// Named, typed arrays: a checkpoint or a snapshot, independent of the back end that made it.
using Archive = std::map<std::string, TypedArray>;

/// Stored data is checked before any of it is used as a size or an index.
inline void requireSound(bool sound, const std::string& what)
{
    if (!sound)
        throw InputError("the stored data is damaged (" + what + ")");
}

namespace detail {

template <class T>
std::string layoutOf()
{
    if constexpr (std::is_class_v<T>)
        return T::layout;
    else
        return (std::is_floating_point_v<T> ? "f" : std::is_signed_v<T> ? "i" : "u") + std::to_string(sizeof(T));
}

template <class A, class B>
bool haveEqualSizes(const A& a, const B& b)
{
    if constexpr (HasFields<A>) {
        bool areEqual = true;
        A::fields([&](const char*, const auto& left, const auto& right) { areEqual &= haveEqualSizes(left, right); }, a,
                  b);
        return areEqual;
    } else {
        return i64(a.size()) == i64(b.size());
    }
}

}

template <class T>
void store(Archive& archive, const std::string& name, const std::vector<T>& values)
{
    TypedArray& array = archive[name] = {detail::layoutOf<T>(), {}};
    if (!values.empty())
        array.bytes.assign(reinterpret_cast<const char*>(values.data()), values.size() * sizeof(T));
}

/// Stores a plain value under `name`, or a shape's fields under `name.field`.
template <class T>
void store(Archive& archive, const std::string& name, const T& value)
{
    if constexpr (detail::HasFields<T>)
        T::fields([&](const char* field, const auto& part) { store(archive, name + "." + field, part); }, value);
    else
        store(archive, name, std::vector<T>{value});
}

/// An array that the archive lacks is empty, which lets a later version add arrays.
template <class T>
void load(const Archive& archive, const std::string& name, std::vector<T>& values)
{
    values.clear();
    const auto found = archive.find(name);
    if (found == archive.end() || found->second.bytes.empty())
        return;
    const TypedArray& array = found->second;
    requireSound(array.type == detail::layoutOf<T>() && array.bytes.size() % sizeof(T) == 0, name);
    values.resize(array.bytes.size() / sizeof(T));
    std::memcpy(values.data(), array.bytes.data(), array.bytes.size());
}

template <class T>
void load(const Archive& archive, const std::string& name, T& value)
{
    if constexpr (detail::HasFields<T>) {
        T::fields([&](const char* field, auto& part) { load(archive, name + "." + field, part); }, value);
    } else {
        std::vector<T> values;
        load(archive, name, values);
        requireSound(values.size() == 1, name);
        value = values.front();
    }
}

template <class T>
T loaded(const Archive& archive, const std::string& name)
{
    T value{};
    load(archive, name, value);
    return value;
}

/// Any field that the archive lacks keeps its default, so that a later version may add fields of any kind.
template <class Shape>
Shape loadedOrDefault(Archive archive, const std::string& name)
{
    Archive defaults;
    store(defaults, name, Shape{});
    archive.merge(defaults);
    return loaded<Shape>(archive, name);
}

/// Of an array, or of a shape's arrays, in host memory. A plain value counts as 0.
template <class T>
i64 bytesOf(const T& value)
{
    i64 bytes = 0;
    if constexpr (detail::HasFields<T>)
        T::fields([&](const char*, const auto& part) { bytes += bytesOf(part); }, value);
    else if constexpr (requires { value.data(); })
        bytes = i64(value.size() * sizeof(*value.data()));
    return bytes;
}

/// Loads a shape onto the device, if each of its arrays has the size that it has in `like`.
template <class Shape>
Shape uploadLike(const Shape& like, const Archive& archive, const std::string& name, Stream& stream)
{
    const auto stored = loaded<typename detail::Relocated<Host, Shape>::Type>(archive, name);
    requireSound(detail::haveEqualSizes(like, stored), name);
    return upload(stored, stream);
}

}
