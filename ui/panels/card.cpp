#include "ui/panels/card.h"

#include "ui/panels/widgets.h"

#include <QMenu>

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
    button->setPopupMode(QToolButton::InstantPopup);
    return button->menu();
}

}

Card::Card(const Scene& scene)
    : m_scene(scene), m_view(new ViewWidget(scene)), m_title(withRole(headerButton("Choose a view"), "title")),
      m_options(headerButton("Options")), m_maximise(headerButton("Maximise or restore (M)"))
{
    withRole(this, "card");
    m_title->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
    m_title->setLayoutDirection(Qt::RightToLeft); // Puts the chevron after the title.
    connect(menuOf(m_title), &QMenu::aboutToShow, this, &Card::listViews);
    connect(menuOf(m_options), &QMenu::aboutToShow, this, &Card::listOptions);
    connect(m_maximise, &QToolButton::clicked, this, &Card::maximiseRequested);

    auto* header = spaced(new QHBoxLayout, 0, 0);
    header->setContentsMargins(4, 4, 4, 0);
    header->addWidget(m_title);
    header->addStretch();
    header->addWidget(m_options);
    header->addWidget(m_maximise);
    auto* layout = spaced(new QVBoxLayout(this), 1, 0);
    layout->addLayout(header);
    layout->addWidget(m_view, 1);
}

void Card::setKind(const ViewKind* kind)
{
    m_view->setKind(kind);
    m_title->setText(kind ? kind->title : QString());
    m_options->setVisible(kind && !kind->options.empty());
}

void Card::applyTheme()
{
    m_title->setIcon(m_scene.theme->icon("chevron-down"));
    m_options->setIcon(m_scene.theme->icon("sliders"));
    m_maximise->setIcon(m_scene.theme->icon("arrows-angle-expand"));
}

void Card::listViews()
{
    m_title->menu()->clear();
    m_title->menu()->setLayoutDirection(Qt::LeftToRight);
    for (const ViewKind& kind : viewKinds()) {
        if (!kind.suits(*m_scene.run))
            continue;
        m_title->menu()->addAction(kind.title, this, [this, &kind] {
            setKind(&kind);
            Q_EMIT kindChosen();
        });
    }
}

void Card::listOptions()
{
    m_options->menu()->clear();
    for (const ViewOption& option : m_view->kind()->options) {
        QAction* action = m_options->menu()->addAction(option.label);
        action->setCheckable(true);
        action->setChecked(m_view->state().options.at(option.label));
        connect(action, &QAction::toggled, this, [this, &option](bool isOn) { m_view->setOption(option.label, isOn); });
    }
}

}
