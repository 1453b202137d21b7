#include "ui/panels/side_panel.h"

#include "ui/family_ui.h"
#include "ui/labels.h"
#include "ui/panels/menus.h"
#include "ui/panels/widgets.h"

#include <QListWidget>
#include <QPainter>
#include <QPushButton>

namespace evoscope {
namespace {

QIcon swatch(const QColor& colour)
{
    QPixmap pixmap(32, 32);
    pixmap.fill(Qt::transparent);
    QPainter painter(&pixmap);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(Qt::NoPen);
    painter.setBrush(colour);
    painter.drawEllipse(6, 6, 20, 20);
    painter.end();
    QIcon icon(pixmap);
    icon.addPixmap(pixmap, QIcon::Selected);
    return icon;
}

}

SidePanel::SidePanel(const Scene& scene, const Actions& actions)
    : m_scene(scene), m_allSettings(actions.allSettings), m_runs(new QListWidget), m_algorithm(new QComboBox),
      m_form(new ParameterForm), m_restart(new QPushButton("Restart to apply *"))
{
    withRole(this, "card");
    setMinimumWidth(292);
    m_runs->setAccessibleName("Runs");
    m_runs->setToolTip("Ticked runs of the same problem are plotted together.");
    m_runs->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    m_runs->setTextElideMode(Qt::ElideMiddle);
    connect(m_runs, &QListWidget::currentRowChanged, this, &SidePanel::runChosen, Qt::QueuedConnection);
    connect(m_runs, &QListWidget::itemChanged, this, [this](QListWidgetItem* item) {
        m_scene.runs[m_runs->row(item)]->isOverlaid = item->checkState() == Qt::Checked;
        Q_EMIT lookChanged();
    });

    m_algorithm->setAccessibleName("Algorithm");
    m_algorithm->setToolTip("Starts a new run of this problem with another algorithm.");
    m_algorithm->setSizeAdjustPolicy(QComboBox::AdjustToContents);
    connect(m_algorithm, &QComboBox::activated, this, [this] {
        const std::string name = m_algorithm->currentText().toStdString();
        m_algorithm->setCurrentText(QString::fromStdString(m_scene.run->algorithm.name)); // The user may yet decline.
        if (name != m_scene.run->algorithm.name)
            Q_EMIT algorithmChosen(name);
    });
    connect(m_form, &ParameterForm::edited, this, [this](const Parameter& parameter, const std::string& value) {
        if (parameter.live)
            Q_EMIT settingChanged(parameter.key, value);
        offerRestart();
    });
    m_restart->setDefault(true);
    connect(m_restart, &QPushButton::clicked, actions.restart, &QAction::trigger);
    connectMenus(actions);

    connect(actions.allSettings, &QAction::toggled, this, &SidePanel::fold);
    connect(m_form, &ParameterForm::unfoldingNeeded, this, [all = actions.allSettings] { all->setChecked(true); });
    m_form->addBesideSearch(buttonFor(actions.defaults, Qt::ToolButtonTextOnly));
    QSizePolicy steady = m_restart->sizePolicy();
    steady.setRetainSizeWhenHidden(true);
    m_restart->setSizePolicy(steady);

    auto* heading = spaced(new QHBoxLayout, 0, 2);
    heading->addWidget(m_runs, 1);
    heading->addWidget(m_algorithm, 0, Qt::AlignTop);
    heading->addWidget(buttonFor(actions.closeRun), 0, Qt::AlignTop);
    auto* footer = spaced(new QHBoxLayout, 0, 0);
    footer->addWidget(withRole(buttonFor(actions.allSettings, Qt::ToolButtonTextOnly), "changed"));
    footer->addStretch();
    footer->addWidget(m_restart);
    auto* layout = spaced(new QVBoxLayout(this), 8, 4);
    layout->addLayout(heading);
    layout->addWidget(m_form, 1);
    layout->addLayout(footer);
}

void SidePanel::connectMenus(const Actions& actions)
{
    mirrorInMenu(m_algorithm, actions.algorithms);
    connect(actions.defaults, &QAction::triggered, m_form, &ParameterForm::resetToDefaults);
    connect(actions.recolour, &QAction::triggered, this, [this] {
        m_scene.run->colour = (m_scene.run->colour + 1) % int(m_scene.theme->series.size());
        listRuns();
        Q_EMIT lookChanged();
    });
    fillOnShow(actions.runs, [this](QMenu& menu) {
        for (int row = 0; row < m_runs->count(); ++row)
            addTick(menu, shortened(m_runs->item(row)->text(), 60), row == m_runs->currentRow(),
                    [this, row](bool) { Q_EMIT runChosen(row); });
    });
    fillOnShow(actions.overlays, [this](QMenu& menu) {
        for (int row = 0; row < m_runs->count(); ++row) {
            addTick(menu, shortened(m_runs->item(row)->text(), 60), m_scene.runs[row]->isOverlaid,
                    [this, row](bool isOn) {
                        if (QListWidgetItem* item = m_runs->item(row))
                            item->setCheckState(isOn ? Qt::Checked : Qt::Unchecked);
                    });
        }
    });
}

void SidePanel::listRuns()
{
    const QSignalBlocker blocker(m_runs);
    m_runs->clear();
    for (const auto& run : m_scene.runs) {
        auto* item = new QListWidgetItem(swatch(m_scene.theme->seriesColour(run->colour)), run->name, m_runs);
        item->setCheckState(run->isOverlaid ? Qt::Checked : Qt::Unchecked);
        item->setSizeHint({0, 26});
        item->setToolTip(plainTip(run->name + "\n" + m_runs->toolTip()));
        if (run == m_scene.run)
            m_runs->setCurrentItem(item);
    }
    m_runs->setFixedHeight(26 * std::clamp(m_runs->count(), 1, 3) + 4);
    m_runs->scrollToItem(m_runs->currentItem());
}

void SidePanel::showParameters()
{
    const RunData& run = *m_scene.run;
    m_algorithm->clear();
    for (const Algorithm& algorithm : run.problem.family->algorithms) {
        if (algorithm.suits(run.problem))
            m_algorithm->addItem(QString::fromStdString(algorithm.name));
    }
    const QString name = QString::fromStdString(run.algorithm.name);
    if (m_algorithm->findText(name) < 0) // Another library's.
        m_algorithm->addItem(name);
    m_algorithm->setCurrentText(name);
    m_form->setParameters(run.parameters, run.settings);
    fold();
    offerRestart();
}

void SidePanel::fold()
{
    constexpr std::size_t mostShown = 3;
    std::vector<std::string> keys;
    if (!m_allSettings->isChecked() && m_scene.run && m_scene.run->isLoaded()) {
        keys = layoutOf(*m_scene.run).leadingKeys;
        keys.insert(keys.begin(), "population");
        keys.emplace_back("seed");
        std::erase_if(keys, [&](const std::string& key) {
            const auto found = std::ranges::find(m_scene.run->parameters, key, &Parameter::key);
            return found == m_scene.run->parameters.end() ||
                   (found->type == Parameter::Type::Integer && found->low == found->high);
        });
        keys.resize(std::min(keys.size(), mostShown));
    }
    m_form->foldTo(keys);
}

void SidePanel::offerRestart()
{
    m_restart->setVisible(m_form->needsRestart());
}

}
