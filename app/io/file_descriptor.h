#pragma once

#include <unistd.h>
#include <utility>

namespace evoscope {

/// Owns a file descriptor. A negative one stands for none, which poll() skips.
class FileDescriptor {
public:
    explicit FileDescriptor(int number = -1) : m_number(number) {}
    FileDescriptor(FileDescriptor&& other) noexcept : m_number(std::exchange(other.m_number, -1)) {}

    FileDescriptor& operator=(FileDescriptor&& other) noexcept
    {
        std::swap(m_number, other.m_number);
        return *this;
    }

    ~FileDescriptor()
    {
        if (m_number >= 0)
            close(m_number);
    }

    int get() const { return m_number; }

private:
    int m_number;
};

}
