#include "ui/panels/banner.h"

#include "ui/panels/widgets.h"

#include <QPushButton>
#include <QStyle>

namespace evoscope {

Banner::Banner() : m_text(plainLabel()), m_remedy(new QPushButton), m_dismiss(new QToolButton)
{
    m_text->setWordWrap(true);
    m_text->setTextInteractionFlags(Qt::TextSelectableByMouse);
    m_text->setMinimumWidth(100);
    m_dismiss->setAccessibleName("Dismiss");
    m_dismiss->setToolTip("Dismiss");
    connect(m_dismiss, &QToolButton::clicked, this, &QWidget::hide);
    connect(m_remedy, &QPushButton::clicked, this, [this] {
        hide();
        std::exchange(m_onRemedy, {})();
    });

    auto* layout = spaced(new QHBoxLayout(this), 6);
    layout->addSpacing(6);
    layout->addWidget(m_text, 1);
    layout->addWidget(m_remedy);
    layout->addWidget(m_dismiss);
    hide();
}

Banner::Ticket Banner::present(const Notice& notice)
{
    m_text->setText(notice.text);
    m_remedy->setText(notice.remedy);
    m_remedy->setVisible(bool(notice.onRemedy));
    m_onRemedy = notice.onRemedy;
    style()->polish(withRole(this, notice.isError ? "alarm" : "notice"));
    floatWithin(m_room);
    show();
    raise();
    update();
    return ++m_latest;
}

void Banner::floatWithin(QRect room)
{
    m_room = room;
    layout()->invalidate();
    const int words =
        m_text->fontMetrics().boundingRect(QRect(0, 0, 10'000, 0), Qt::TextWordWrap, m_text->text()).width();
    const int wide = std::min({words + (m_onRemedy ? m_remedy->sizeHint().width() : 0) + 84, room.width() - 24, 900});
    const int high = std::min(std::max(layout()->totalHeightForWidth(wide), minimumSizeHint().height()), room.height());
    setGeometry(room.center().x() - wide / 2, room.bottom() - high, wide, high);
}

void Banner::withdraw(Ticket ticket)
{
    if (ticket == m_latest)
        hide();
}

QString Banner::text() const
{
    return isHidden() ? QString() : m_text->text();
}

void Banner::applyTheme(const Theme& theme)
{
    m_dismiss->setIcon(theme.icon("x-lg"));
}

}
