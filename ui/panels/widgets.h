#pragma once

#include <QBoxLayout>
#include <QHeaderView>
#include <QLabel>
#include <QStylePainter>
#include <QTableView>
#include <QToolButton>

// Small pieces that the panels share. A role picks a look in style.qss.
namespace evoscope {

template <class Widget>
Widget* withRole(Widget* widget, const char* role)
{
    widget->setProperty("role", role);
    widget->setAttribute(Qt::WA_StyledBackground);
    return widget;
}

/// Never reads its text as markup.
inline QLabel* plainLabel(const QString& text = {}, const char* role = "")
{
    auto* label = withRole(new QLabel, role);
    label->setTextFormat(Qt::PlainText);
    label->setText(text);
    return label;
}

/// One line of plain text, which takes the room that is left and is elided where that is too little.
class ElidedLabel : public QLabel {
public:
    explicit ElidedLabel(Qt::TextElideMode where = Qt::ElideRight) : m_where(where)
    {
        setTextFormat(Qt::PlainText);
        setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    }

protected:
    void paintEvent(QPaintEvent*) override
    {
        const QString shown = fontMetrics().elidedText(text().simplified(), m_where, contentsRect().width());
        QStylePainter(this).drawItemText(contentsRect(), int(alignment()), palette(), isEnabled(), shown,
                                         foregroundRole());
    }

private:
    Qt::TextElideMode m_where;
};

/// A tooltip that shows `text` as it is, wrapped.
inline QString plainTip(const QString& text)
{
    return "<p>" + text.toHtmlEscaped().replace('\n', "<br>") + "</p>";
}

inline QToolButton* buttonFor(QAction* action, Qt::ToolButtonStyle style = Qt::ToolButtonIconOnly)
{
    auto* button = new QToolButton;
    button->setDefaultAction(action);
    button->setToolButtonStyle(style);
    button->setFocusPolicy(Qt::TabFocus);
    return button;
}

/// Rows to read and select, without lines between them.
inline void makePlain(QTableView& table)
{
    table.setEditTriggers(QAbstractItemView::NoEditTriggers);
    table.setSelectionBehavior(QAbstractItemView::SelectRows);
    table.setSelectionMode(QAbstractItemView::SingleSelection);
    table.setTabKeyNavigation(false);
    table.setShowGrid(false);
    table.setWordWrap(false);
    table.verticalHeader()->hide();
    table.verticalHeader()->setDefaultSectionSize(26);
    table.horizontalHeader()->setDefaultAlignment(Qt::AlignLeft | Qt::AlignVCenter);
    table.horizontalHeader()->setHighlightSections(false);
    table.horizontalHeader()->setStretchLastSection(true);
}

template <class Layout>
Layout* spaced(Layout* layout, int margin = 0, int spacing = 8)
{
    layout->setContentsMargins(margin, margin, margin, margin);
    layout->setSpacing(spacing);
    return layout;
}

}
