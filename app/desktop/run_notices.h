#pragma once

#include "app/desktop/controller.h"

namespace evoscope {

/// Tells the user what the runs have to say, and offers the remedy for a failure.
class RunNotices : public QObject {
public:
    explicit RunNotices(Controller& controller) : m_controller(controller), m_banner(controller.window().banner()) {}

    /// For a run that has begun to load. If that takes a while, the user may cancel it.
    void expect(const std::shared_ptr<RunData>& run);

    /// `remark` stands above the notes.
    void present(const Session& session, const std::vector<UserMessage>& messages, const QString& remark);

private:
    void askAndRetry(const Session& session, const UserMessage& message);
    void offerToGoOn(const Session& session, const QString& failure);
    void offerToReopen(const QString& failure);
    void reopenInNewProcess();
    void offerToCancel(const std::shared_ptr<RunData>& run);

    Controller& m_controller;
    Banner& m_banner;
    std::weak_ptr<RunData> m_slowToLoad;
    Banner::Ticket m_loadingNotice = 0;
};

}
