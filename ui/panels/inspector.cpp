#include "ui/panels/inspector.h"

#include "ui/family_ui.h"
#include "ui/labels.h"
#include "ui/panels/widgets.h"

#include <QFormLayout>
#include <QPushButton>
#include <QScrollArea>

namespace evoscope {

Inspector::Inspector(const Scene& scene, const Actions& actions)
    : m_scene(scene), m_title(withRole(new ElidedLabel, "title")), m_facts(spaced(new QFormLayout(new QWidget), 0, 3))
{
    withRole(this, "card");
    auto* heading = spaced(new QHBoxLayout);
    heading->addWidget(m_title, 1);
    heading->addWidget(buttonFor(actions.deselect));

    m_facts->setHorizontalSpacing(16);
    auto* scroll = new QScrollArea;
    scroll->setWidgetResizable(true);
    scroll->setFocusPolicy(Qt::NoFocus);
    scroll->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    scroll->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
    scroll->setWidget(m_facts->parentWidget());

    auto* buttons = spaced(new QHBoxLayout, 0, 4);
    const auto addButton = [&](const QString& text, QAction* action) {
        auto* button = new QPushButton(text);
        button->setToolTip(action->toolTip());
        connect(button, &QPushButton::clicked, action, &QAction::trigger);
        buttons->addWidget(button);
        return button;
    };
    m_replay = addButton("Replay", actions.replayAgain);
    addButton("Export…", actions.exportData);
    addButton("Start a run", actions.startFromSelection);

    auto* layout = spaced(new QVBoxLayout(this), 10, 4);
    layout->addLayout(heading);
    layout->addWidget(scroll, 1);
    layout->addLayout(buttons);
}

bool Inspector::refresh()
{
    const Focus& focus = m_scene.focus;
    if (!m_scene.snapshot() || !(m_scene.member() || focus.group || focus.node || focus.edge))
        return false;
    const auto [title, facts] = inspectionOf(m_scene);
    m_replay->setVisible(episodeOf(m_scene).has_value());
    QStringList lines{title};
    for (const auto& [name, value] : facts)
        lines << name + " " + value;
    if (std::exchange(m_text, lines.join('\n')) == lines.join('\n'))
        return true;
    m_title->setText(title);
    while (m_facts->rowCount() > 0)
        m_facts->removeRow(0);
    for (const auto& [name, value] : facts) {
        auto* shown = new ElidedLabel;
        shown->setText(value);
        m_facts->addRow(plainLabel(shortened(name, 20), "note"), shown);
    }
    return true;
}

}
