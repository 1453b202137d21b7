#include "ui/panels/inspector.h"

#include "ui/family_ui.h"
#include "ui/panels/widgets.h"

namespace evoscope {

Inspector::Inspector(const Scene& scene)
    : m_scene(scene), m_title(plainLabel({}, "title")), m_names(plainLabel({}, "note")), m_values(plainLabel())
{
    withRole(this, "card");
    setFixedWidth(196);
    m_values->setTextInteractionFlags(Qt::TextSelectableByMouse);
    QLabel* hint = plainLabel("Click an empty spot to go back to the champion.", "note");
    hint->setWordWrap(true);
    auto* table = spaced(new QHBoxLayout);
    table->addWidget(m_names);
    table->addWidget(m_values, 1);
    auto* layout = spaced(new QVBoxLayout(this), 10);
    layout->addWidget(m_title);
    layout->addLayout(table);
    layout->addStretch();
    layout->addWidget(hint);
}

void Inspector::refresh()
{
    setVisible(m_scene.focus != Focus() && m_scene.snapshot() && uiOf(*m_scene.run).inspect);
    if (isHidden())
        return;
    const auto [title, facts] = uiOf(*m_scene.run).inspect(m_scene);
    QStringList names;
    QStringList values;
    for (const auto& [name, value] : facts) {
        names << name;
        values << value.simplified();
    }
    m_title->setText(title);
    m_names->setText(names.join('\n'));
    m_values->setText(values.join('\n'));
}

}
