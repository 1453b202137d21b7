#pragma once

#include "app/runs/run_writer.h"
#include "ui/panels/column_picker.h"
#include "ui/scene.h"

#include <mutex>

namespace evoscope {

struct WorkerStatus {
    RunData::State state = RunData::State::Loading;
    Path path;
    std::string saveFailure;
    i64 deviceBytes = 0;
    double generationsPerSecond = 0;
    std::string activity;  ///< What a long step is doing; empty if none is under way.
    bool hasEnded = false; ///< The worker's thread is done, and can be joined without waiting.
};

struct UserMessage {
    enum class Kind { Note, BadInput, Failure, DeviceLost };

    Kind kind;
    std::string text;
    std::optional<TablePreview> preview;      ///< Of a table that the user can say how to read.
    std::optional<std::string> untrustedCode; ///< That the user can agree to run.
};

/// All that a worker has to tell since it was last asked. No statistics are dropped, and snapshots only by thinning.
struct Mail {
    std::optional<Setup> setup;
    Entry entry;
    std::optional<WorkerStatus> status;
    std::vector<UserMessage> messages;
};

class Mailbox {
public:
    /// `announce` is called, on the sender's thread, when mail arrives in an empty box.
    explicit Mailbox(std::function<void()> announce) : m_announce(std::move(announce)) {}

    void post(Mail mail)
    {
        const std::scoped_lock lock(m_mutex);
        if (!m_mail) {
            m_mail = std::move(mail);
            m_announce();
            return;
        }
        if (mail.setup)
            m_mail->setup = std::move(mail.setup);
        if (mail.status)
            m_mail->status = std::move(mail.status);
        m_mail->entry.append(std::move(mail.entry));
        m_mail->messages.insert(m_mail->messages.end(), mail.messages.begin(), mail.messages.end());
    }

    std::optional<Mail> collect()
    {
        const std::scoped_lock lock(m_mutex);
        return std::exchange(m_mail, std::nullopt);
    }

private:
    std::function<void()> m_announce;
    std::mutex m_mutex;
    std::optional<Mail> m_mail;
};

}
