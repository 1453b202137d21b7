#pragma once

#include "ui/theme.h"

#include <QWidget>

class QLabel;
class QPushButton;
class QToolButton;

namespace evoscope {

struct Notice {
    QString text;
    bool isError = false;
    QString remedy; ///< The label of a button, if there is something to do.
    std::function<void()> onRemedy;
};

/// One message, which floats over the bottom of the stage and so moves nothing. It stays until it is dismissed or
/// replaced.
class Banner : public QWidget {
public:
    Banner();

    using Ticket = int;

    Ticket present(const Notice& notice);

    /// Hides that notice, unless another has replaced it.
    void withdraw(Ticket ticket);
    QString text() const;
    void applyTheme(const Theme& theme);

    /// Of its parent.
    void floatWithin(QRect room);

private:
    QLabel* m_text;
    QPushButton* m_remedy;
    QToolButton* m_dismiss;
    std::function<void()> m_onRemedy;
    Ticket m_latest = 0;
    QRect m_room;
};

}
