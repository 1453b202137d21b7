#include "ui/panels/card.h"

#include "ui/family_ui.h"
#include "ui/labels.h"
#include "ui/panels/menus.h"
#include "ui/panels/widgets.h"

#include <QLineEdit>

namespace evoscope {
namespace {

QToolButton* headerButton(const QString& name)
{
    auto* button = new QToolButton;
    button->setToolTip(name);
    button->setAccessibleName(name);
    button->setFocusPolicy(Qt::TabFocus);
    button->setIconSize({13, 13});
    return button;
}

QMenu* menuOf(QToolButton* button)
{
    button->setMenu(new QMenu(button));
    button->menu()->setLayoutDirection(Qt::LeftToRight);
    button->setPopupMode(QToolButton::InstantPopup);
    return button->menu();
}

}

Card::Card(const Scene& scene)
    : m_scene(scene), m_view(new ViewWidget(scene)), m_title(withRole(headerButton("Choose a view"), "title")),
      m_options(headerButton("Options")), m_maximise(headerButton("Maximise or restore (M)")), m_search(new QLineEdit),
      m_tabRow(spaced(new QHBoxLayout, 0, 2))
{
    withRole(this, "card");
    m_title->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
    m_title->setLayoutDirection(Qt::RightToLeft); // Puts the chevron after the title.
    fillOnShow(menuOf(m_title), [this](QMenu& menu) { listViews(menu); });
    fillOnShow(menuOf(m_options), [this](QMenu& menu) { listOptions(menu); });
    connect(m_maximise, &QToolButton::clicked, this, &Card::maximiseRequested);

    m_search->setPlaceholderText("Search");
    m_search->setAccessibleName("Search this view");
    m_search->setClearButtonEnabled(true);
    m_search->setMaximumWidth(170);
    connect(m_search, &QLineEdit::textChanged, m_view, &ViewWidget::setSearch);

    auto* header = spaced(new QHBoxLayout, 0, 0);
    header->setContentsMargins(4, 4, 4, 0);
    header->addLayout(m_tabRow);
    header->addWidget(m_title);
    header->addStretch();
    header->addWidget(m_search);
    header->addWidget(m_options);
    header->addWidget(m_maximise);
    auto* layout = spaced(new QVBoxLayout(this), 1, 0);
    layout->addLayout(header);
    layout->addWidget(m_view, 1);
}

void Card::setKind(const ViewKind* kind)
{
    m_view->setKind(kind);
    m_title->setText(!kind ? "" : m_tabs.contains(kind) ? "More" : kind->title);
    for (const auto& [shown, tab] : m_tabs)
        tab->setChecked(shown == kind);
    m_search->setVisible(kind && kind->isSearchable);
    m_options->setVisible(kind && !(kind->options.empty() && kind->choices.empty()));
}

void Card::setTabs(const std::vector<const ViewKind*>& kinds)
{
    for (const auto& tab : std::exchange(m_tabs, {}))
        delete tab.second;
    for (const ViewKind* kind : kinds) {
        QToolButton* tab = m_tabs[kind] = withRole(new QToolButton, "tab");
        tab->setText(kind->title);
        tab->setCheckable(true);
        tab->setFocusPolicy(Qt::TabFocus);
        connect(tab, &QToolButton::clicked, this, [this, kind] {
            setKind(kind);
            m_view->setFocus();
            Q_EMIT kindChosen();
        });
        m_tabRow->addWidget(tab);
    }
}

void Card::applyTheme()
{
    m_title->setIcon(m_scene.theme->icon("chevron-down"));
    m_options->setIcon(m_scene.theme->icon("sliders"));
    m_maximise->setIcon(m_scene.theme->icon("arrows-angle-expand"));
}

void Card::listViews(QMenu& menu)
{
    for (const ViewKind* kind : viewsOf(*m_scene.run)) {
        addTick(menu, kind->title, kind == m_view->kind(), [this, kind](bool) {
            setKind(kind);
            Q_EMIT kindChosen();
        });
    }
}

void Card::listOptions(QMenu& menu)
{
    for (const ViewOption& option : m_view->kind()->options) {
        if (!option.axis || m_scene.run->history.counts(option.axis))
            addTick(menu, option.label, m_view->state().options.at(option.label),
                    [this, &option](bool isOn) { m_view->setOption(option, isOn); });
    }
    qDeleteAll(menu.findChildren<QMenu*>(Qt::FindDirectChildrenOnly)); // Clearing a menu leaves its submenus.
    for (const ViewChoice& choice : m_view->kind()->choices) {
        QMenu* items = menu.addMenu(choice.label);
        const int chosen = m_view->state().choices.at(choice.label);
        for (int index = 0; const QString& item : choice.items(*m_scene.run)) {
            addTick(*items, shortened(item, 40), index == chosen,
                    [this, &choice, index](bool) { m_view->setChoice(choice, index); });
            ++index;
        }
    }
}

}
