#pragma once

#include "ui/panels/card.h"

#include <QSplitter>

namespace evoscope {

/// Two rows of two cards. It remembers the views and sizes that the user chose for each algorithm.
class CardGrid : public QSplitter {
    Q_OBJECT

public:
    explicit CardGrid(const Scene& scene);

    /// Shows the views for the run in front.
    void arrange();
    void refresh();

    /// Only the views that move with the replay.
    void refreshAnimated();
    void applyTheme();

    /// The one under the pointer or with the keyboard's focus, or else the last such.
    Card& activeCard();
    ViewWidget& activeView() { return activeCard().view(); }
    void toggleMaximised(Card& card);
    void fitAll();

    QVariantMap layouts() const { return m_layouts; }
    void setLayouts(const QVariantMap& layouts);

Q_SIGNALS:
    void erased();
    void focusChosen(const evoscope::Focus& focus);

private:
    void showCards();
    void remember();

    const Scene& m_scene;
    std::array<QSplitter*, 2> m_rows{};
    std::array<Card*, 4> m_cards{};
    Card* m_active = nullptr;
    bool m_isMaximised = false;
    QString m_layoutName;
    std::string m_problemName; ///< What the views were last fitted to.
    QVariantMap m_layouts;
};

}
