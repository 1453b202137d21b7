#pragma once

#include "app/io/files.h"
#include "gpu/tuning/comparison.h"

namespace evoscope {

using RunCourses = std::vector<std::shared_ptr<const RunCourse>>;

/// The runs in a folder. Reading it again opens only the files that have changed.
class SweepFolder {
public:
    explicit SweepFolder(Path path) : m_path(std::move(path)) {}

    const Path& path() const { return m_path; }

    /// The runs that have ended. `warnings` names the files that cannot be read.
    RunCourses read(std::vector<std::string>& warnings);

private:
    struct Known {
        std::filesystem::file_time_type written;
        std::shared_ptr<const RunCourse> course;
        std::string warning;
        bool isCompleted = false;
    };

    void completeOlderRuns();

    Path m_path;
    std::map<Path, Known> m_known;
};

}
