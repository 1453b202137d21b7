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
    show();
    update();
    return ++m_latest;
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
