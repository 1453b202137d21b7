#pragma once

#include "app/session/bound_search.h"
#include "app/session/worker.h"

namespace evoscope {

/// One open run, as the window's thread knows it.
struct Session {
    explicit Session(std::function<void()> announceMail) : announce(std::move(announceMail)), worker(announce) {}

    /// Takes the worker's mail in, and returns the messages for the user.
    std::vector<UserMessage> collect();

    bool isUnsaved() const;

    /// For the names of files: the run's name, unless that is a program's whole command.
    QString stem() const;

    std::shared_ptr<RunData> data = std::make_shared<RunData>();
    std::optional<Request> request; ///< Kept to ask again, if its table is ambiguous.
    Path openedFrom;                ///< Known before the worker has read it; empty for a new run.
    std::optional<Setup> setup;
    std::optional<Manifest> manifest;
    WorkerStatus status;
    QString remark;                     ///< About its start. It stays above the warnings that loading gives.
    bool isNamed = false;               ///< Whether the user chose its file.
    std::atomic<bool> isClosed = false; ///< The worker reads it too.
    std::function<void()> announce;
    std::optional<BoundSearch> boundSearch;
    Worker worker;
};

}
