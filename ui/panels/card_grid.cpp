#include "ui/panels/card_grid.h"

#include "ui/family_ui.h"

#include <QApplication>

namespace evoscope {
namespace {

const ViewKind* firstSuitable(const RunData& run, const QStringList& names)
{
    for (const QString& name : names) {
        if (const ViewKind* kind = findView(run, name))
            return kind;
    }
    return nullptr;
}

}

CardGrid::CardGrid(const Scene& scene) : QSplitter(Qt::Vertical), m_scene(scene)
{
    setChildrenCollapsible(false);
    for (QSplitter*& row : m_rows) {
        addWidget(row = new QSplitter);
        row->setChildrenCollapsible(false);
        connect(row, &QSplitter::splitterMoved, this, &CardGrid::remember);
    }
    connect(this, &QSplitter::splitterMoved, this, &CardGrid::remember);
    for (std::size_t index = 0; index < m_cards.size(); ++index) {
        Card* card = m_cards[index] = new Card(scene);
        m_rows[index / 2]->addWidget(card);
        connect(card, &Card::kindChosen, this, &CardGrid::remember);
        connect(card, &Card::maximiseRequested, this, [this, card] { toggleMaximised(*card); });
        connect(&card->view(), &ViewWidget::clicked, this, &CardGrid::focusChosen);
        connect(&card->view(), &ViewWidget::erased, this, &CardGrid::erased);
    }
    m_active = m_cards.front();
    connect(qApp, &QApplication::focusChanged, this, [this](const QWidget*, const QWidget* focused) {
        for (Card* card : m_cards)
            m_active = card->isAncestorOf(focused) ? card : m_active;
    });
}

void CardGrid::arrange()
{
    const RunData& run = *m_scene.run;
    if (std::exchange(m_problemName, run.problem.name) != run.problem.name)
        fitAll();
    const CardLayout layout = uiOf(run).layout(run);
    const QString name = QString::fromStdString(run.algorithm.name) + " " + layout.name;
    const QVariantList stored = m_layouts.value(name).toList();
    for (int index = 0; index < int(m_cards.size()); ++index)
        m_cards[index]->setKind(
            firstSuitable(run, QStringList(stored.value(0).toStringList().value(index)) + layout.views[index]));
    if (std::exchange(m_layoutName, name) != name) {
        m_isMaximised = false;
        showCards();
        setOrientation(layout.isColumn ? Qt::Horizontal : Qt::Vertical);
        setSizes({qRound(10'000 * layout.firstShare), qRound(10'000 * (1 - layout.firstShare))});
        restoreState(stored.value(1).toByteArray());
        for (int row = 0; row < int(m_rows.size()); ++row) {
            m_rows[row]->setOrientation(layout.isColumn ? Qt::Vertical : Qt::Horizontal);
            m_rows[row]->setSizes({5600, 4400});
            m_rows[row]->restoreState(stored.value(2 + row).toByteArray());
        }
    }
    showCards();
}

void CardGrid::showCards()
{
    if (!m_active->view().kind())
        m_active = m_cards.front();
    for (Card* card : m_cards)
        card->setVisible(m_isMaximised ? card == m_active : card->view().kind() != nullptr);
    for (QSplitter* row : m_rows)
        row->setVisible(!m_isMaximised || row == m_active->parentWidget());
}

void CardGrid::remember()
{
    QStringList views;
    for (const Card* card : m_cards)
        views << (card->view().kind() ? card->view().kind()->name : QString());
    m_layouts[m_layoutName] = QVariantList{views, saveState(), m_rows[0]->saveState(), m_rows[1]->saveState()};
}

void CardGrid::setLayouts(const QVariantMap& layouts)
{
    m_layouts = layouts;
    m_layoutName.clear();
    if (m_scene.run && m_scene.run->isLoaded())
        arrange();
}

void CardGrid::refresh()
{
    for (const Card* card : m_cards)
        card->view().update();
}

void CardGrid::refreshAnimated()
{
    for (const Card* card : m_cards) {
        if (const ViewKind* kind = card->view().kind(); kind && kind->movesWithReplay)
            card->view().update();
    }
}

void CardGrid::applyTheme()
{
    for (Card* card : m_cards)
        card->applyTheme();
}

Card& CardGrid::activeCard()
{
    for (Card* card : m_cards)
        m_active = card->isVisible() && card->underMouse() ? card : m_active;
    return *m_active;
}

void CardGrid::toggleMaximised(Card& card)
{
    m_active = &card;
    m_isMaximised = !m_isMaximised;
    showCards();
}

void CardGrid::fitAll()
{
    for (const Card* card : m_cards)
        card->view().fit();
}

}
