#include "app/io/file_lock.h"

#include "gpu/core/errors.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

namespace evoscope {
namespace {

Path lockNameOf(const Path& path)
{
    return weakly_canonical(absolute(path)).string() + ".lock";
}

bool stillHasName(int descriptor)
{
    struct stat status{};
    return fstat(descriptor, &status) != 0 || status.st_nlink > 0;
}

}

FileLock::FileLock(const Path& path) : m_name(lockNameOf(path))
{
    for (;;) {
        m_descriptor = open(m_name.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666);
        if (m_descriptor < 0)
            throw std::runtime_error("Cannot write " + path.string() + ": its folder is missing, read-only or full.");
        const struct flock whole{.l_type = F_WRLCK, .l_whence = SEEK_SET};
        const bool isTaken = fcntl(m_descriptor, F_OFD_SETLK, &whole) != 0 && (errno == EAGAIN || errno == EACCES);
        if (!isTaken && stillHasName(m_descriptor)) // Its last holder may have removed it since it was opened.
            return;
        close(m_descriptor);
        if (isTaken)
            throw InputError(path, 0, "another run is writing this file.");
    }
}

FileLock::~FileLock()
{
    unlink(m_name.c_str());
    close(m_descriptor);
}

bool FileLock::isHeld(const Path& path)
{
    const int descriptor = open(lockNameOf(path).c_str(), O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return false;
    struct flock whole{.l_type = F_RDLCK, .l_whence = SEEK_SET};
    const bool isBlocked = fcntl(descriptor, F_OFD_GETLK, &whole) == 0 && whole.l_type != F_UNLCK;
    close(descriptor);
    return isBlocked;
}

}
