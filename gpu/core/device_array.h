#pragma once

#include "gpu/core/stream.h"

#include <type_traits>
#include <utility>

namespace evoscope {

/// Owns zero-initialised elements in a device's memory. Its stream must outlive it.
template <class T>
class DeviceArray {
    static_assert(std::is_trivially_copyable_v<T>);

public:
    DeviceArray() = default;

    DeviceArray(Stream& stream, i64 size) : m_stream(&stream)
    {
        if (size == 0)
            return;
        m_elements = {static_cast<T*>(stream.allocate(size * sizeof(T))), size};
        stream.zeroAsync(data(), bytes());
    }

    DeviceArray(DeviceArray&& other) noexcept
        : m_stream(other.m_stream), m_elements(std::exchange(other.m_elements, {}))
    {
    }

    DeviceArray& operator=(DeviceArray&& other) noexcept
    {
        std::swap(m_stream, other.m_stream);
        std::swap(m_elements, other.m_elements);
        return *this;
    }

    ~DeviceArray()
    {
        if (data())
            m_stream->deallocate(data(), bytes());
    }

    T* data() const { return m_elements.data; }
    i64 size() const { return m_elements.size; }
    i64 bytes() const { return size() * sizeof(T); }

private:
    Stream* m_stream = nullptr;
    Span<T> m_elements;
};

}
