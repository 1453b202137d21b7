#pragma once

#include "app/desktop/controller.h"

namespace evoscope {

/// The window's dealings with files: its dialogs, recent runs, recovery after a crash, and what it remembers.
class Documents : public QObject {
public:
    explicit Documents(Controller& controller);
    ~Documents() override;

private:
    void askToOpen();
    bool askToSave(Session& session);
    bool mayDrop(const std::vector<Session*>& sessions);
    void askToBranch();
    void askToMove();
    void trackRecent();
    void showRecent();
    void offerRecovery(const std::vector<Path>& crashed);

    Controller& m_controller;
    MainWindow& m_window;
    QStringList m_recent;
    QSet<QString> m_noted; ///< Put among the recent runs since the window opened.
    std::future<void> m_crashSearch;
};

/// Asks for a file's name, and adds the extension if it was left off. Empty if the user cancels. The filters end in
/// "(*.extension)"; `chosen` receives the index of the one that was used.
Path askForOutput(QWidget* parent, const QString& title, const QString& stem, const QStringList& filters,
                  qsizetype* chosen = nullptr);

}
