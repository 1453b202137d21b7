#pragma once

#include "ui/panels/card.h"

#include <QSplitter>
#include <QVariantMap>

#include <array>

namespace evoscope {

/// The stage, and beside it a column with a panel and as many further cards as fit. It remembers the views that the
/// user chose for each algorithm.
class CardGrid : public QSplitter {
    Q_OBJECT

public:
    explicit CardGrid(const Scene& scene);

    /// What stands above and below the stage, and at the top of the column.
    void surround(QWidget* above, QWidget* below, QWidget* panel);

    /// A tall panel leaves room for one card.
    void setPanelTall(bool isTall);

    /// Shows the views for the run in front.
    void arrange();
    void refresh();

    /// Only the views that move with the replay.
    void refreshAnimated();
    void applyTheme();

    Card& stage() const { return *m_cards.front(); }

    /// The one under the pointer or with the keyboard's focus, or else the last such.
    Card& activeCard();
    ViewWidget& activeView() { return activeCard().view(); }
    void toggleMaximised(Card& card);
    void fitAll();

    QVariantMap layouts() const { return m_layouts; }
    void setLayouts(const QVariantMap& layouts);

Q_SIGNALS:
    void erased();
    void settingsChosen(const evoscope::Settings& settings);
    void focusChosen(const evoscope::Focus& focus);

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    void showCards();
    void remember();

    const Scene& m_scene;
    QBoxLayout* m_stageColumn;
    QBoxLayout* m_sideColumn;
    QSplitter* m_sideCards = new QSplitter(Qt::Vertical);
    std::array<Card*, 5> m_cards{};
    Card* m_active = nullptr;
    Card* m_maximised = nullptr;
    QString m_layoutName;
    std::string m_problemName; ///< What the views were last fitted to.
    QVariantMap m_layouts;
};

}
