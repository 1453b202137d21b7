#pragma once

#include "app/io/files.h"

namespace evoscope {

/// The right to write a file: the system's lock on FILE.lock, which only its release or its holder's death frees.
class FileLock {
public:
    /// Throws an InputError if it is held.
    explicit FileLock(const Path& path);
    FileLock(const FileLock&) = delete;
    FileLock& operator=(const FileLock&) = delete;
    ~FileLock();

    /// Only asks, and so never stands in a writer's way.
    static bool isHeld(const Path& path);

private:
    Path m_name;
    int m_descriptor = -1;
};

}
