#pragma once

#include "gpu/core/places.h"
#include "ui/plots/capsules.h"
#include "ui/scene.h"

#include <QPainter>

namespace evoscope {

/// Between a view's own coordinates, with y upwards, and pixels.
struct Mapping {
    QRectF pixels;
    QRectF window;        ///< Its top() is the lowest y.
    bool isList = false;  ///< Its y counts rows, and the wheel scrolls it.
    bool isOrbit = false; ///< Its centre is the direction of a camera, which a zoom must keep.

    QPointF toPixels(double x, double y) const
    {
        return {pixels.left() + (x - window.left()) / window.width() * pixels.width(),
                pixels.bottom() - (y - window.top()) / window.height() * pixels.height()};
    }

    QPointF fromPixels(QPointF point) const
    {
        return {window.left() + (point.x() - pixels.left()) / pixels.width() * window.width(),
                window.top() + (pixels.bottom() - point.y()) / pixels.height() * window.height()};
    }
};

/// How the user has set a view up.
struct ViewState {
    std::optional<QRectF> zoom;      ///< The window that they chose. New data never changes it.
    std::map<int, QRectF> partZooms; ///< The same for the parts of a view that zoom by themselves.
    std::optional<QPointF> pointer;
    std::map<QString, bool> options;
    std::map<QString, int> choices;
    QString search;
    std::map<int, Range> brushes; ///< By axis, the values that the user has dragged over.
};

/// A drag that begins in `zone` chooses a range of this axis, and does not pan.
struct BrushAxis {
    int axis;
    QRectF zone;
    Mapping mapping;
    Qt::Orientation orientation;

    double valueAt(QPointF place) const
    {
        return orientation == Qt::Horizontal ? mapping.fromPixels(place).x() : mapping.fromPixels(place).y();
    }
};

/// What lies under the pointer on a map.
struct Pointed {
    std::optional<int> stop;
    std::optional<Point> place;
};

/// What a view paints on, for the screen and for every export alike. Only plain text is ever drawn.
class Canvas {
public:
    Canvas(QPainter& painter, QRectF area, const Scene& scene, const ViewState& state, bool isExport);

    /// For a plot among several, of which only one can have the user's zoom.
    Canvas zoomedPart(QRectF smaller) const { return {painter, smaller, scene, state, isExport}; }

    /// Without the zoom, the pointer and the options.
    Canvas part(QRectF smaller) const;

    /// Paints one of several plots that each have a zoom of their own.
    void paintPart(int number, QRectF smaller, const std::function<void(Canvas&)>& paint);

    bool isNearPointer(QPointF place, double reach) const
    {
        return state.pointer && QLineF(place, *state.pointer).length() <= reach;
    }

    /// Whether the place is within reach of the pointer, and nearer to it than any `rival`.
    bool isNearerToPointer(QPointF place, std::optional<QPointF> rival) const
    {
        return isNearPointer(place, rival && state.pointer ? QLineF(*rival, *state.pointer).length() : 9);
    }

    bool isOn(const QString& option) const { return state.options.contains(option) && state.options.at(option); }

    /// Fits `content`, or the zoom, into `pixels` with the same scale along both axes.
    void mapEvenly(QRectF pixels, QRectF content);

    /// `alignment` says which side of the text lies at `anchor`.
    void text(QPointF anchor, Qt::Alignment alignment, const QString& words, const QColor& colour, int pixels = 11);
    static double widthOf(const QString& words, int pixels = 11);
    static QString elided(const QString& words, double width, int pixels = 11,
                          Qt::TextElideMode where = Qt::ElideRight);

    void dot(QPointF centre, double radius, const QColor& colour);

    /// Draws those parts of the lines that lie within `bounds`. Qt's SVG writer ignores clipping, and wide polylines
    /// are slow on the screen.
    void lines(const QList<QLineF>& all, QRectF bounds, const QColor& colour, double width,
               Qt::PenStyle style = Qt::SolidLine);

    /// The same as one polyline, which has clean joints. It is slow for a long one.
    void curve(const QList<QLineF>& all, QRectF bounds, const QColor& colour, double width, Qt::PenStyle style);

    void capsules(const std::vector<Capsule>& all);

    /// Marks what is selected, or under the pointer.
    void ring(QPointF centre, double radius);

    /// Stretches an image over `box`, as far as that lies within any `bounds`. In a drawing, its pixels become
    /// rectangles.
    void cells(QRectF box, const QImage& image, bool isSmooth, std::optional<QRectF> bounds = {});

    /// A line of small print along the bottom, which leaves `spared` pixels free on its right.
    void caption(const QStringList& parts, double spared = 0);

    /// One sentence in the middle, in place of the view.
    void message(const QString& sentence);

    /// A box beside the pointer, with any `picture` below its text.
    void tooltip(const QStringList& rows, const std::function<void(Canvas&)>& picture = {});

    QPainter& painter;
    const QRectF area;
    const Scene& scene;
    const Theme& theme;
    const ViewState& state;
    const bool isExport;
    std::optional<QRectF> zoom = state.zoom;

    // What a view reports back.
    std::optional<Mapping> mapping;
    std::map<int, Mapping> partMappings;
    std::optional<Focus> focusAtPointer;
    Pointed pointed;
    std::vector<BrushAxis> brushAxes;
    QList<QPointF> targets; ///< What can be chosen, in the order in which the keyboard visits it.
};

}
