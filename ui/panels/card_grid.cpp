#include "ui/panels/card_grid.h"

#include "ui/family_ui.h"
#include "ui/panels/widgets.h"

#include <QApplication>
#include <QEvent>

namespace evoscope {
namespace {

constexpr int lowestCard = 176;
constexpr int stageShare = 74;
const QString splitKey = "stage split";

const ViewKind* firstSuitable(const RunData& run, const QStringList& names,
                              const std::vector<const ViewKind*>& taken = {})
{
    for (const QString& name : names) {
        if (const ViewKind* kind = findView(run, name); kind && std::ranges::count(taken, kind) == 0)
            return kind;
    }
    return nullptr;
}

}

CardGrid::CardGrid(const Scene& scene)
    : m_scene(scene), m_stageColumn(spaced(new QVBoxLayout(new QWidget(this)), 0, 4)),
      m_sideColumn(spaced(new QVBoxLayout(new QWidget(this))))
{
    addWidget(m_stageColumn->parentWidget());
    addWidget(m_sideColumn->parentWidget());
    m_sideColumn->addWidget(m_sideCards, 1);
    m_sideCards->setMinimumHeight(lowestCard);
    m_sideCards->setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Ignored);
    m_sideCards->installEventFilter(this);
    for (QSplitter* splitter : {static_cast<QSplitter*>(this), m_sideCards})
        splitter->setChildrenCollapsible(false);
    setLayouts({});
    connect(this, &QSplitter::splitterMoved, this,
            [this] { m_layouts[splitKey] = 100 * sizes()[0] / (sizes()[0] + sizes()[1]); });

    for (std::size_t index = 0; index < m_cards.size(); ++index) {
        Card* card = m_cards[index] = new Card(scene);
        index == 0 ? m_stageColumn->addWidget(card, 1) : m_sideCards->addWidget(card);
        connect(card, &Card::kindChosen, this, &CardGrid::remember);
        connect(card, &Card::maximiseRequested, this, [this, card] { toggleMaximised(*card); });
        connect(&card->view(), &ViewWidget::clicked, this, &CardGrid::focusChosen);
        connect(&card->view(), &ViewWidget::erased, this, &CardGrid::erased);
        connect(&card->view(), &ViewWidget::settingsChosen, this, &CardGrid::settingsChosen);
    }
    m_active = m_cards.front();
    connect(qApp, &QApplication::focusChanged, this, [this](const QWidget*, const QWidget* focused) {
        for (Card* card : m_cards)
            m_active = card->isAncestorOf(focused) ? card : m_active;
    });
}

void CardGrid::surround(QWidget* above, QWidget* below, QWidget* panel)
{
    m_stageColumn->insertWidget(0, above);
    m_stageColumn->addWidget(below);
    m_sideColumn->insertWidget(0, panel);
}

void CardGrid::setPanelTall(bool isTall)
{
    m_sideColumn->setStretch(0, isTall ? 5 : 0);
    m_sideColumn->setStretch(1, 2);
}

bool CardGrid::eventFilter(QObject*, QEvent* event)
{
    if (event->type() == QEvent::Resize && m_active)
        showCards();
    return false;
}

void CardGrid::arrange()
{
    const RunData& run = *m_scene.run;
    if (std::exchange(m_problemName, run.problem.name) != run.problem.name)
        fitAll();
    const CardLayout layout = layoutOf(run);
    m_layoutName = QString::fromStdString(run.algorithm.name) + " stage for " + layout.name;
    const QStringList stored = m_layouts.value(m_layoutName).toStringList();
    std::vector<const ViewKind*> tabs;
    for (const QStringList& names : {layout.views.front(), {"gallery"}, {"population"}, {"ancestry"}}) {
        if (const ViewKind* kind = firstSuitable(run, names))
            tabs.push_back(kind);
    }
    stage().setTabs(tabs);
    std::vector<const ViewKind*> shown;
    for (int index = 0; index < int(m_cards.size()); ++index) {
        const ViewKind* chosen =
            index > 0 ? findView(run, stored.value(index)) : nullptr; // A run opens on its own picture.
        m_cards[index]->setKind(shown.emplace_back(chosen ? chosen : firstSuitable(run, layout.views[index], shown)));
    }
    if (m_maximised && !m_maximised->view().kind())
        toggleMaximised(*m_maximised);
    showCards();
}

void CardGrid::showCards()
{
    int room = std::max(1, (m_sideCards->height() + 8) / (lowestCard + 8));
    bool hasChanged = false;
    for (Card* card : m_cards) {
        const bool isShown =
            m_maximised ? card == m_maximised : card->view().kind() && (card == &stage() || room-- > 0);
        hasChanged |= card->isHidden() == isShown;
        card->setVisible(isShown);
    }
    if (hasChanged)
        m_sideCards->setSizes(QList<int>(m_sideCards->count(), 10'000));
    if (m_active->isHidden())
        m_active = m_maximised ? m_maximised : &stage();
}

void CardGrid::remember()
{
    QStringList views;
    for (const Card* card : m_cards)
        views << (card->view().kind() ? card->view().kind()->name : QString());
    m_layouts[m_layoutName] = views;
}

void CardGrid::setLayouts(const QVariantMap& layouts)
{
    m_layouts = layouts;
    const int share = std::clamp(layouts.value(splitKey, stageShare).toInt(), 10, 90);
    setSizes({100 * share, 100 * (100 - share)});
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
    m_active = m_maximised ? m_maximised : &card;
    m_maximised = m_maximised ? nullptr : &card;
    if (m_active != &stage() && m_maximised)
        m_stageColumn->insertWidget(m_stageColumn->indexOf(&stage()), m_active, 1);
    else if (m_active != &stage())
        m_sideCards->insertWidget(int(std::ranges::find(m_cards, m_active) - m_cards.begin()) - 1, m_active);
    m_sideColumn->parentWidget()->setVisible(!m_maximised);
    showCards();
}

void CardGrid::fitAll()
{
    for (const Card* card : m_cards)
        card->view().fit();
}

}
