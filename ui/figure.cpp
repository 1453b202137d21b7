#include "ui/figure.h"

#include "ui/main_window.h"

#include <QApplication>
#include <QScrollArea>

namespace evoscope {
namespace {

/// Qt's SVG writer ignores clipping, so what a scroll area cuts off would be painted over its neighbours.
void hideOverflow(const QWidget& window)
{
    for (const QScrollArea* area : window.findChildren<QScrollArea*>()) {
        for (QWidget* row : area->widget()->findChildren<QWidget*>(Qt::FindDirectChildrenOnly)) {
            if (row->geometry().bottom() > area->viewport()->height())
                row->move(row->x(), area->widget()->height());
        }
    }
}

/// A window of its own, never shown, so that the one that the user has is left alone.
void paintWindow(QPainter& painter, const Scene& scene, const Figure& figure)
{
    const Theme* before = Theme::applied();
    {
        MainWindow window({}, *figure.theme);
        window.setAttribute(Qt::WA_DontShowOnScreen);
        window.setAttribute(Qt::WA_QuitOnClose, false);
        window.setArrangement(figure.arrangement);
        window.resize(figure.size);
        window.show();
        window.setRuns(scene.runs, scene.run);
        window.freezeAt(scene);
        for (int pass = 0; pass < 3; ++pass) // Each level of nesting asks the one above for a new layout.
            QApplication::sendPostedEvents(nullptr, QEvent::LayoutRequest);

        // A window cannot shrink below its minimum, so a smaller picture shows it scaled down.
        const double shrink =
            std::max(double(window.width()) / figure.size.width(), double(window.height()) / figure.size.height());
        window.resize(figure.size * shrink);
        painter.scale(1 / shrink, 1 / shrink);
        hideOverflow(window);
        window.render(&painter);
    }
    if (before)
        before->applyToApplication();
}

}

QStringList figureNames(const RunData& run)
{
    QStringList names{"window"};
    for (const ViewKind* kind : viewsOf(run))
        names << kind->name;
    return names;
}

void paintFigure(QPainter& painter, Scene scene, const Figure& figure)
{
    scene.theme = figure.theme;
    scene.playing = nullptr;
    const Answers::BlockingScope blocking(scene);
    const ViewKind* kind = figure.paint ? nullptr : findView(*scene.run, figure.view);
    if (!kind && !figure.paint) {
        paintWindow(painter, scene, figure);
        return;
    }
    const QRectF page({}, figure.size);
    painter.fillRect(page, figure.theme->card);
    ViewState state = figure.paint ? ViewState() : kind->completed(figure.state, scene, true);
    state.pointer.reset();
    Canvas canvas(painter, page.adjusted(0, figure.heading.isEmpty() ? 6 : 30, 0, -2), scene, state, true);
    if (!figure.heading.isEmpty())
        canvas.text({12, 16}, Qt::AlignLeft | Qt::AlignVCenter, figure.heading, figure.theme->text, 14);
    figure.paint ? figure.paint(canvas) : kind->paint(canvas);
}

QImage figureImage(const Scene& scene, const Figure& figure)
{
    QImage image(figure.size * figure.scale, QImage::Format_RGB32);
    if (image.isNull())
        throw std::bad_alloc();
    image.setDevicePixelRatio(std::max(figure.scale, 1.0)); // A painter ignores a ratio below one.
    image.fill(figure.theme->card);
    QPainter painter(&image);
    painter.scale(std::min(figure.scale, 1.0), std::min(figure.scale, 1.0));
    paintFigure(painter, scene, figure);
    return image;
}

}
