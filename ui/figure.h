#pragma once

#include "ui/views/view.h"

#include <QVariantMap>

namespace evoscope {

/// A picture to export.
struct Figure {
    static constexpr int longestSide = 16'384; ///< In pixels, after scaling.

    QString view = "window"; ///< That, or the name of a ViewKind.
    QSize size{1280, 720};   ///< In the units of text and lines.
    double scale = 1;
    const Theme* theme = &Theme::light();
    ViewState state;
    QVariantMap arrangement;            ///< For the window.
    std::function<void(Canvas&)> paint; ///< If set, in place of a run's view.
    QString heading;                    ///< Above a view, if set.
    QString paper;                      ///< For the drivers' sheets: "a4" or "letter". Empty follows the locale.
};

/// "window", then the views that suit the run.
QStringList figureNames(const RunData& run);

/// Fills `figure.size` from the painter's origin.
void paintFigure(QPainter& painter, Scene scene, const Figure& figure);

QImage figureImage(const Scene& scene, const Figure& figure);

}
