#pragma once

#include "app/experiments/studies/study.h"
#include "app/io/file_lock.h"

// A study is a run file whose manifest is of the kind "study". It has an input, but no history.
namespace evoscope {

/// False for anything else, a damaged file too.
bool isStudyFile(const Path& path);

/// It runs no code. Errors name the file.
Study readStudy(const Path& path, Trust trust = Trust::Withheld);

/// The one writer of a study's file, which is whole at every moment.
class StudyWriter {
public:
    explicit StudyWriter(const Path& path) : m_path(path), m_lock(path) {}

    const Path& path() const { return m_path; }

    /// Replaces what is there.
    void create(const Study& study);
    void update(const Study& study);

private:
    Path m_path;
    FileLock m_lock;
};

}
