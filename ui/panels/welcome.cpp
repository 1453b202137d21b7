#include "ui/panels/welcome.h"

#include "ui/panels/widgets.h"

#include <QAction>
#include <QGridLayout>
#include <QPushButton>
#include <QScrollArea>

namespace evoscope {
namespace {

class ExampleButton : public QAbstractButton {
public:
    ExampleButton(const Scene& scene, Example example) : m_scene(scene), m_example(std::move(example))
    {
        setText(m_example.title);
        setObjectName("example");
        setAccessibleDescription(m_example.summary);
        setCursor(Qt::PointingHandCursor);
        setAttribute(Qt::WA_Hover);
        setMinimumSize(200, 190);
        setMaximumHeight(240);
        setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Expanding);
    }

protected:
    void paintEvent(QPaintEvent*) override
    {
        QPainter painter(this);
        const ViewState state;
        Canvas canvas(painter, QRectF(rect()).adjusted(20, 16, -20, -80), m_scene, state, false);
        painter.setPen(underMouse() || hasFocus() ? canvas.theme.accent() : canvas.theme.grid);
        painter.setBrush(canvas.theme.card);
        painter.drawRoundedRect(QRectF(rect()).adjusted(0.5, 0.5, -0.5, -0.5), 8, 8);
        Sketch sketch(canvas);
        m_example.illustrate(sketch, canvas.theme);

        const QRectF words(14, height() - 68, width() - 28, 62);
        painter.setFont(interfaceFont(14, QFont::DemiBold));
        painter.setPen(canvas.theme.text);
        painter.drawText(words, m_example.title);
        painter.setFont(interfaceFont(12));
        painter.setPen(canvas.theme.muted);
        painter.drawText(words.adjusted(0, 22, 0, 0), Qt::TextWordWrap, m_example.summary);
    }

private:
    const Scene& m_scene;
    Example m_example;
};

}

Welcome::Welcome(const Scene& scene, const std::vector<Example>& examples, QAction* open)
    : m_device(plainLabel("Looking for a GPU…", "note")), m_recentTitle(plainLabel("RECENT", "heading")),
      m_recent(spaced(new QHBoxLayout))
{
    auto* openButton = new QPushButton("Open a file…");
    openButton->setDefault(true);
    connect(openButton, &QPushButton::clicked, open, &QAction::trigger);
    auto* titles = spaced(new QVBoxLayout, 0, 2);
    titles->addWidget(plainLabel("Evoscope", "display"));
    titles->addWidget(
        plainLabel("Watch evolution run. Pick an example, or drop your own stops or a saved run here.", "note"));
    auto* header = spaced(new QHBoxLayout);
    header->addLayout(titles, 1);
    header->addWidget(openButton, 0, Qt::AlignBottom);

    auto* grid = spaced(new QGridLayout, 0, 12);
    const int columns = std::clamp((int(examples.size()) + 1) / 2, 3, 5);
    for (int index = 0; index < int(examples.size()); ++index) {
        auto* button = new ExampleButton(scene, examples[index]);
        connect(button, &QAbstractButton::clicked, this, [this, index] { Q_EMIT exampleChosen(index); });
        grid->addWidget(button, index / columns, index % columns);
    }

    m_device->setWordWrap(true);
    auto* page = new QWidget;
    page->setMaximumWidth(1120);
    auto* column = spaced(new QVBoxLayout(page), 12, 12);
    column->addStretch(1);
    column->addLayout(header);
    column->addLayout(grid, 20);
    column->addLayout(m_recent);
    column->addWidget(m_device);
    column->addStretch(2);
    m_recent->addWidget(m_recentTitle);
    m_recent->addStretch();
    setRecent({});

    auto* scroll = new QScrollArea;
    scroll->setWidgetResizable(true);
    scroll->setFocusPolicy(Qt::NoFocus);
    scroll->setAlignment(Qt::AlignHCenter);
    scroll->setWidget(page);
    spaced(new QVBoxLayout(this))->addWidget(scroll);
}

void Welcome::setDevice(const QString& description)
{
    m_device->setText(description);
}

void Welcome::setRecent(const std::vector<RecentRun>& runs)
{
    for (QPushButton* old : findChildren<QPushButton*>("recent")) {
        m_recent->removeWidget(old);
        old->hide();
        old->deleteLater();
    }
    m_recentTitle->setVisible(!runs.empty());
    for (const RecentRun& run : std::span(runs).first(std::min<std::size_t>(runs.size(), 4))) {
        auto* button = new QPushButton(Canvas::elided(run.label, 180, 13).replace("&", "&&"));
        button->setObjectName("recent");
        button->setToolTip(plainTip(run.path));
        connect(button, &QPushButton::clicked, this, [this, path = run.path] { Q_EMIT recentChosen(path); });
        m_recent->insertWidget(m_recent->count() - 1, button);
    }
}

}
