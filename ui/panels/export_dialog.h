#pragma once

#include "ui/figure.h"

#include <QDialog>

class QComboBox;
class QDoubleSpinBox;
class QLabel;
class QSpinBox;

namespace evoscope {

/// Lets the user compose a figure, with a preview.
class ExportDialog : public QDialog {
    Q_OBJECT

public:
    ExportDialog(const Scene& scene, Figure figure, QWidget* parent);

    Figure figure() const;

    /// With its dot.
    QString extension() const;

Q_SIGNALS:
    void copyRequested();

private:
    void showPreview();

    const Scene& m_scene;
    Figure m_first;
    QComboBox* m_view;
    QComboBox* m_format;
    QSpinBox* m_width;
    QSpinBox* m_height;
    QDoubleSpinBox* m_scale;
    QComboBox* m_theme;
    QLabel* m_preview;
};

}
