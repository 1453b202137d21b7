#include "ui/panels/export_dialog.h"

#include "ui/family_ui.h"
#include "ui/panels/dialogs.h"

#include <QComboBox>
#include <QFormLayout>
#include <QSpinBox>

namespace evoscope {

ExportDialog::ExportDialog(const Scene& scene, Figure figure, QWidget* parent)
    : QDialog(parent), m_scene(scene), m_first(std::move(figure)), m_view(new QComboBox), m_format(new QComboBox),
      m_width(new QSpinBox), m_height(new QSpinBox), m_scale(new QDoubleSpinBox), m_theme(new QComboBox),
      m_preview(plainLabel({}, "card"))
{
    setWindowTitle("Export Picture");
    for (const QString& name : figureNames(*scene.run))
        m_view->addItem(findView(*scene.run, name) ? findView(*scene.run, name)->title : "Whole window", name);
    m_view->setCurrentIndex(m_view->findData(m_first.view));
    m_format->addItem("PNG image", ".png");
    m_format->addItem("SVG drawing", ".svg");
    m_format->addItem("PDF page", ".pdf");
    m_format->addItem("GIF animation", ".gif");
    m_format->addItem("MP4 video", ".mp4");
    m_format->addItem("WebM video", ".webm");
    m_theme->addItems({"Light", "Dark"});
    m_theme->setCurrentIndex(m_first.theme == &Theme::dark());
    m_scale->setRange(0.5, 4);
    m_scale->setSingleStep(0.5);
    m_scale->setDecimals(1);
    m_scale->setValue(m_first.scale);
    m_scale->setToolTip("Pixels for each unit of size, in images and videos.");
    for (const auto& [box, value] :
         {std::pair(m_width, m_first.size.width()), std::pair(m_height, m_first.size.height())}) {
        box->setRange(160, Figure::longestSide / 4);
        box->setValue(value);
        box->setKeyboardTracking(false);
        connect(box, &QSpinBox::valueChanged, this, &ExportDialog::showPreview);
    }
    for (QComboBox* box : {m_view, m_theme})
        connect(box, &QComboBox::currentIndexChanged, this, &ExportDialog::showPreview);

    auto* form = spaced(new QFormLayout);
    form->addRow("&View", m_view);
    form->addRow("&Format", m_format);
    form->addRow("&Width", m_width);
    form->addRow("&Height", m_height);
    form->addRow("&Scale", m_scale);
    form->addRow("&Theme", m_theme);
    const QString name = scene.snapshot() ? selectionOf(scene).name : "";
    QLabel* subject = plainLabel(
        QString("It shows %1 generation %2. An animation follows the run up to there, or for the replay its episode.")
            .arg(name.isEmpty() ? "the champion of" : name + " in")
            .arg(scene.generation()),
        "note");
    subject->setWordWrap(true);
    form->addRow(subject);

    m_preview->setFixedSize(640, 420);
    m_preview->setAlignment(Qt::AlignCenter);
    auto* layout = spaced(new QGridLayout(this), 16, 16);
    layout->addWidget(m_preview, 0, 0);
    layout->addLayout(form, 0, 1);
    QDialogButtonBox* buttons = DialogButtons(*this, "Save…").box;
    connect(buttons->addButton("Copy", QDialogButtonBox::ActionRole), &QPushButton::clicked, this,
            &ExportDialog::copyRequested);
    layout->addWidget(buttons, 1, 0, 1, 2);
    showPreview();
}

Figure ExportDialog::figure() const
{
    const QString view = m_view->currentData().toString();
    return {view,
            {m_width->value(), m_height->value()},
            m_scale->value(),
            m_theme->currentIndex() == 1 ? &Theme::dark() : &Theme::light(),
            view == m_first.view ? m_first.state : ViewState(),
            m_first.arrangement};
}

QString ExportDialog::extension() const
{
    return m_format->currentData().toString();
}

void ExportDialog::showPreview()
{
    Figure small = figure();
    const QSize room = m_preview->size() - QSize(16, 16);
    small.scale = devicePixelRatioF() *
                  std::min(double(room.width()) / small.size.width(), double(room.height()) / small.size.height());
    QImage image = figureImage(m_scene, small);
    image.setDevicePixelRatio(devicePixelRatioF());
    m_preview->setPixmap(QPixmap::fromImage(image));
}

}
