#include "ui/panels/workspace.h"

#include "ui/labels.h"
#include "ui/panels/widgets.h"
#include "ui/window_words.h"

#include <QPushButton>
#include <QSplitter>
#include <QStackedWidget>
#include <QTableWidget>

namespace evoscope {
namespace {

class WorkspacePlots : public ZoomableWidget {
public:
    WorkspacePlots(const Workspace& workspace, const Scene& scene) : ZoomableWidget(scene), m_workspace(workspace)
    {
        setMinimumSize(480, 260);
        setAccessibleName("Plots");
    }

protected:
    void paint(Canvas& canvas) override { m_workspace.paint(canvas); }
    void showEvent(QShowEvent*) override { setFocus(); } // Or Space would press whichever button came first.

private:
    const Workspace& m_workspace;
};

QWidget* onCard(QWidget* content)
{
    auto* card = withRole(new QWidget, "card");
    spaced(new QVBoxLayout(card), 6)->addWidget(content);
    return card;
}

}

Workspace::Workspace(const Scene& scene, const QString& noun, const QString& invitation, Qt::Orientation orientation)
    : m_scene(scene), m_pages(new QStackedWidget), m_controls(spaced(new QHBoxLayout)),
      m_title(plainLabel({}, "figure")), m_status(withRole(new ElidedLabel, "note")),
      m_subject(withRole(new ElidedLabel(Qt::ElideMiddle), "note")), m_warning(plainLabel({}, "error")),
      m_plots(new WorkspacePlots(*this, scene)), m_table(new QTableWidget)
{
    const auto addButton = [this](QBoxLayout* row, const QString& text, auto request) {
        auto* button = new QPushButton(text);
        connect(button, &QPushButton::clicked, this, request);
        row->addWidget(button);
        return button;
    };
    auto* empty = new QWidget;
    auto* sentence = spaced(new QVBoxLayout(empty), 0, 16);
    auto* choices = spaced(new QHBoxLayout);
    choices->addStretch();
    addButton(choices, "New " + noun + "…", &Workspace::newRequested)->setDefault(true);
    addButton(choices, "Open " + noun + "…", &Workspace::openRequested);
    choices->addStretch();
    sentence->addStretch();
    sentence->addWidget(plainLabel(invitation), 0, Qt::AlignCenter);
    sentence->addLayout(choices);
    sentence->addStretch();

    auto* heading = spaced(new QHBoxLayout);
    heading->addWidget(m_title);
    heading->addStretch();
    heading->addLayout(m_controls);
    m_watch = addButton(heading, "Watch Run", [this] { Q_EMIT rowOpened(rowToWatch()); });
    m_watch->setToolTip("Show the first run of the selected row under Watch");
    m_watch->hide();
    m_stop = addButton(heading, "Stop", &Workspace::stopRequested);
    m_resume = addButton(heading, "Continue", &Workspace::resumeRequested);
    addButton(heading, "New…", &Workspace::newRequested);
    addButton(heading, "Open…", &Workspace::openRequested);
    addButton(heading, "Export…", &Workspace::exportRequested);

    m_table->setAccessibleName(noun);
    makePlain(*m_table);
    m_table->horizontalHeader()->setSectionResizeMode(QHeaderView::ResizeToContents);
    m_table->horizontalHeader()->setResizeContentsPrecision(100);
    connect(m_table, &QTableWidget::cellActivated, this, &Workspace::rowOpened);

    auto* parts = new QSplitter(orientation);
    parts->setChildrenCollapsible(false);
    parts->addWidget(onCard(m_plots));
    parts->addWidget(onCard(m_table));
    parts->setSizes({7400, 2600});
    auto* filled = new QWidget;
    auto* layout = spaced(new QVBoxLayout(filled));
    layout->addLayout(heading);
    auto* facts = spaced(new QHBoxLayout, 0, 16);
    facts->addWidget(m_status, 3);
    facts->addWidget(m_subject, 2);
    m_subject->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
    layout->addLayout(facts);
    layout->addWidget(m_warning);
    m_warning->setWordWrap(true);
    describe({}, {});
    layout->addWidget(parts, 1);
    m_pages->addWidget(empty);
    m_pages->addWidget(filled);
    spaced(new QVBoxLayout(this))->addWidget(m_pages);
}

void Workspace::setStatus(const QString& title, const QString& status, Activity activity)
{
    m_pages->setCurrentIndex(title.isEmpty() ? 0 : 1);
    m_title->setText(Canvas::elided(title, 260, 18, Qt::ElideMiddle));
    m_status->setText(status);
    m_status->setToolTip(plainTip(status));
    m_activity = activity;
    m_watch->setVisible(rowToWatch() >= 0);
    m_stop->setVisible(activity == Activity::Stoppable);
    m_resume->setVisible(activity == Activity::Resumable);
}

QString Workspace::status() const
{
    return m_status->text();
}

QString Workspace::warning() const
{
    return m_warning->text();
}

void Workspace::describe(const std::string& subject, const std::string& warning)
{
    m_subject->setText("Problem: " + QString::fromStdString(subject));
    m_subject->setToolTip(plainTip(QString::fromStdString(subject)));
    m_subject->setVisible(!subject.empty());
    m_warning->setText(inWindowWords(QString::fromStdString(warning)));
    m_warning->setVisible(!warning.empty());
}

bool Workspace::isEmpty() const
{
    return m_pages->currentIndex() == 0;
}

void Workspace::addControl(QWidget* control)
{
    m_controls->addWidget(control);
}

void Workspace::fillTable(const QStringList& headings, const std::vector<QStringList>& rows)
{
    m_table->setColumnCount(int(headings.size()));
    QStringList labels;
    for (QString heading : headings) {
        // On two lines, a long heading is about as wide as its numbers.
        if (const qsizetype space = heading.lastIndexOf(' ', heading.size() * 2 / 3); heading.size() > 10 && space > 0)
            heading[space] = '\n';
        labels << heading;
    }
    m_table->setHorizontalHeaderLabels(labels);
    m_table->setRowCount(int(rows.size()));
    for (int row = 0; row < m_table->rowCount(); ++row) {
        for (int column = 0; column < m_table->columnCount(); ++column) {
            const QString text = rows[row].value(column);
            auto* item = new QTableWidgetItem(shortened(text, 48));
            if (item->text() != text)
                item->setToolTip(plainTip(shortened(text, 1000)));
            m_table->setItem(row, column, item);
        }
    }
    m_plots->update();
}

}
