#pragma once

#include "ui/panels/view_widget.h"

class QBoxLayout;
class QLineEdit;
class QMenu;
class QToolButton;

namespace evoscope {

/// A view under a title that switches to other views, with a menu of its options.
class Card : public QWidget {
    Q_OBJECT

public:
    explicit Card(const Scene& scene);

    ViewWidget& view() const { return *m_view; }
    void setKind(const ViewKind* kind);

    /// Buttons for a few views, before the title, which then names only the others.
    void setTabs(const std::vector<const ViewKind*>& kinds);
    void applyTheme();

    void listViews(QMenu& menu);
    void listOptions(QMenu& menu);

Q_SIGNALS:
    void kindChosen();
    void maximiseRequested();

private:
    const Scene& m_scene;
    ViewWidget* m_view;
    QToolButton* m_title;
    QToolButton* m_options;
    QToolButton* m_maximise;
    QLineEdit* m_search;
    QBoxLayout* m_tabRow;
    std::map<const ViewKind*, QToolButton*> m_tabs;
};

}
