#pragma once

#include <stdexcept>
#include <string>

namespace evoscope {

/// Something that the user gave is wrong. The message says what, and what would be accepted.
class InputError : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;

    InputError(const std::string& file, long line, const std::string& cause)
        : std::runtime_error(file + (line > 0 ? ":" + std::to_string(line) : "") + ": " + cause)
    {
    }
};

class SettingError : public InputError {
public:
    SettingError(std::string key, const std::string& message) : InputError(message), m_key(std::move(key)) {}

    const std::string& key() const { return m_key; }

private:
    std::string m_key;
};

/// A device failed, or cannot be used.
class DeviceError : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// After some failures, CUDA refuses all further work in this process.
class DeviceLost : public DeviceError {
public:
    using DeviceError::DeviceError;
};

/// A user's task or program broke down in the middle of a generation.
class TaskFailure : public DeviceError {
public:
    using DeviceError::DeviceError;
};

class OutOfMemory : public DeviceError {
public:
    OutOfMemory(const std::string& device, std::size_t bytes)
        : DeviceError(device + " has no room for another " + std::to_string((bytes >> 20) + 1) +
                      " MiB. Lower the population, or close other programs that use it.")
    {
    }
};

/// For the user, to whom "std::bad_alloc" says nothing.
inline std::string messageOf(const std::exception& error)
{
    return dynamic_cast<const std::bad_alloc*>(&error)
               ? "This computer ran out of memory. Lower the population, or close other programs."
               : error.what();
}

}
