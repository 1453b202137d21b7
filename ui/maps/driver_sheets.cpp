#include "ui/maps/driver_sheets.h"

#include "ui/maps/route_marks.h"
#include "ui/maps/stop_list_view.h"
#include "ui/numbers.h"

#include <QAbstractTextDocumentLayout>
#include <QTextCursor>
#include <QTextDocument>
#include <QTextTable>

namespace evoscope {
namespace {

constexpr QSize sheetMapSize(680, 400);

QImage mapOfTrip(const Scene& scene, const Itinerary& itinerary, const Trip& trip)
{
    constexpr double sharpness = 3;
    QImage image(sheetMapSize * sharpness, QImage::Format_RGB32);
    image.fill(Qt::white);
    QPainter painter(&image);
    painter.scale(sharpness, sharpness);
    const ViewState state;
    Canvas canvas(painter, QRectF({}, sheetMapSize), scene, state, true);

    std::vector places{itinerary.places[trip.calls.front().stop]};
    for (int call = 1; call < std::ssize(trip.calls); ++call)
        std::ranges::copy(itinerary.pathTo(trip, call), std::back_inserter(places));
    const MapFrame frame(canvas, {places, itinerary.isGeographic}, canvas.area, {22, 18, 22, 26});
    frame.drawGround(itinerary.travel.get());
    const QColor colour = scene.theme->oneOfMany(trip.vehicle).darker(115);
    QList<QLineF> lines;
    frame.addPath(lines, places);
    canvas.lines(lines, frame.bounds, colour, 2.2);
    drawArrows(frame, itinerary, trip, colour);
    for (const Call& call : trip.calls)
        canvas.dot(frame.pixelOf(itinerary.places[call.stop]), 3, colour);
    for (const Call* depot : {&trip.calls.front(), &trip.calls.back()}) {
        if (itinerary.isFleet && (depot != &trip.calls.back() || std::ssize(trip.calls) > trip.stops + 1))
            painter.fillRect(QRectF(frame.pixelOf(itinerary.places[depot->stop]) - QPointF(6, 6), QSizeF(12, 12)),
                             scene.theme->text);
    }
    drawStopNumbers(frame, itinerary, trip, colour, {});
    frame.drawLegend(itinerary.travel.get(), itinerary.unit);
    painter.setPen(scene.theme->grid);
    painter.setBrush(Qt::NoBrush);
    painter.drawRect(canvas.area.adjusted(0.5, 0.5, -0.5, -0.5));
    return image;
}

/// It inserts only plain text, so nothing in the user's cells is taken for markup.
class SheetComposer {
public:
    SheetComposer(QTextDocument& document, const Scene& scene)
        : m_scene(scene), m_itinerary(shownItinerary(scene)), m_cursor(&document)
    {
    }

    void compose()
    {
        for (const Trip& trip : m_itinerary.trips) {
            beginPage(QString::fromStdString(trip.name), summaryOf(trip));
            addMap(trip);
            addCalls(trip);
        }
        if (m_itinerary.unserved.empty() && m_itinerary.columns.leftOut.empty())
            return;
        beginPage("Not served", "No vehicle calls at these stops.");
        for (const std::string& cause : m_itinerary.columns.leftOut) {
            m_cursor.insertBlock(spacedBlock());
            m_cursor.insertText(QString::fromStdString(cause), style(9));
        }
        for (const auto& [stop, reason] : m_itinerary.unserved) {
            m_cursor.insertBlock(spacedBlock());
            m_cursor.insertText(QString::fromStdString(m_itinerary.names[stop]), style(9.5, true));
            m_cursor.insertText(QString::fromStdString(": " + reason) + QChar::LineSeparator + detailsOf(stop),
                                style(9));
        }
    }

private:
    static QTextCharFormat style(double points, bool isStrong = false, const QColor& colour = Qt::black)
    {
        QTextCharFormat format;
        format.setFontFamilies({interfaceFont().family()});
        format.setFontPointSize(points);
        format.setFontStyleStrategy(QFont::PreferNoShaping); // The font's own + and - between digits cannot be copied.
        format.setFontWeight(isStrong ? QFont::DemiBold : QFont::Normal);
        format.setForeground(colour);
        return format;
    }

    static QTextBlockFormat spacedBlock()
    {
        QTextBlockFormat block;
        block.setTopMargin(6);
        return block;
    }

    QString timeText(double time) const { return QString::fromStdString(m_itinerary.timeText(time)); }

    QString loadText(const std::vector<double>& load) const
    {
        QStringList parts;
        for (const double amount : load)
            parts << formatAmount(amount);
        return parts.join(" / ");
    }

    QString summaryOf(const Trip& trip) const
    {
        const Call& first = trip.calls.front();
        const Call& last = trip.calls.back();
        QStringList parts{m_scene.run->problem.name.c_str(), counted(trip.stops, "stop")};
        if (m_itinerary.hasTimes)
            parts << timeText(first.leaves) + " to " + timeText(std::fmax(last.arrives, last.leaves));
        if (std::isfinite(last.length))
            parts << QLocale().toString(last.length, 'f', 1) + " " + m_itinerary.unit.c_str();
        for (std::size_t measure = 0; measure < first.aboard.size(); ++measure)
            parts << QString::fromStdString(m_itinerary.measures[measure]) + ": " + formatAmount(first.aboard[measure]);
        return parts.join("  ·  ");
    }

    /// In full, and without what has a column of its own.
    QString detailsOf(int stop) const
    {
        QStringList parts;
        for (const int column : m_itinerary.ownColumns()) {
            const std::string& heading = m_itinerary.records.front()[column];
            const std::string& cell = m_itinerary.records[stop + 1][column];
            if (!cell.empty() && m_itinerary.columns.isRemark(column))
                parts << QString::fromStdString(heading + ": " + cell).simplified().left(600);
        }
        return parts.join(QChar::LineSeparator);
    }

    void beginPage(const QString& title, const QString& summary)
    {
        QTextBlockFormat block;
        if (!m_cursor.atStart())
            block.setPageBreakPolicy(QTextFormat::PageBreak_AlwaysBefore);
        m_cursor.setBlockFormat(block);
        m_cursor.insertText(title, style(18, true));
        m_cursor.insertBlock(spacedBlock());
        m_cursor.insertText(summary, style(9.5));
    }

    void addMap(const Trip& trip)
    {
        QTextImageFormat image;
        image.setName(QString("map%1").arg(trip.vehicle));
        image.setWidth(sheetMapSize.width());
        image.setHeight(sheetMapSize.height());
        m_cursor.document()->addResource(QTextDocument::ImageResource, image.name(),
                                         mapOfTrip(m_scene, m_itinerary, trip));
        m_cursor.insertBlock(spacedBlock());
        m_cursor.insertImage(image);
    }

    /// A row that would be cut in two begins the next page.
    void addCalls(const Trip& trip)
    {
        QTextTable* table = beginTable();
        for (int index = 0; index < std::ssize(trip.calls); ++index) {
            const int pages = m_cursor.document()->pageCount();
            addCall(*table, trip, index);
            if (m_cursor.document()->pageCount() > pages && table->rows() > 2) {
                table->removeRows(table->rows() - 1, 1);
                beginPage(QString::fromStdString(trip.name), "Continued");
                addCall(*(table = beginTable()), trip, index);
            }
        }
    }

    QTextTable* beginTable()
    {
        const bool hasLoads = !m_itinerary.measures.empty();
        const QStringList headings{
            "", m_itinerary.hasTimes ? "Arrive" : "", "Stop", hasLoads ? "Unload" : "", m_itinerary.unit.c_str(), ""};
        QTextTableFormat format;
        format.setBorder(0);
        format.setCellSpacing(0);
        format.setCellPadding(3);
        format.setTopMargin(8);
        QList<QTextLength> widths;
        for (const double share : {6, 17, 47, 13, 7, 10})
            widths << QTextLength(QTextLength::PercentageLength, share);
        format.setColumnWidthConstraints(widths);
        QTextTable* table = m_cursor.insertTable(1, int(headings.size()), format);
        for (int column = 0; column < headings.size(); ++column)
            table->cellAt(0, column).firstCursorPosition().insertText(headings[column], style(8, true, Qt::darkGray));
        m_cursor.movePosition(QTextCursor::End);
        return table;
    }

    void addCall(QTextTable& table, const Trip& trip, int index) const
    {
        table.appendRows(1);
        const Call& call = trip.calls[index];
        const auto put = [&](int column, const QString& first, const QString& rest = {},
                             const QTextCharFormat& format = style(9.5)) {
            QTextTableCell cell = table.cellAt(table.rows() - 1, column);
            QTextCharFormat shade = cell.format();
            shade.setBackground(index % 2 == 0 ? QColor(243, 244, 246) : QColor(Qt::white));
            cell.setFormat(shade);
            QTextCursor cursor = cell.firstCursorPosition();
            cursor.insertText(first, format);
            if (!rest.isEmpty())
                cursor.insertText(QChar::LineSeparator + rest, style(8));
        };
        const int number = m_itinerary.numberOf(index);
        put(0,
            number >= 1 && number <= trip.stops ? QString::number(number)
            : index == 0                        ? "Start"
                                                : "End",
            {}, style(9, true));
        QStringList times(m_itinerary.windowText(call).c_str());
        if (call.begins > call.arrives + 0.5)
            times << "wait until " + timeText(call.begins);
        put(1, m_itinerary.hasTimes ? timeText(call.time()) : "", times.join(QChar::LineSeparator), style(9.5, true));
        put(2, QString::fromStdString(m_itinerary.names[call.stop]).simplified(), detailsOf(call.stop),
            style(9.5, true));
        put(3, loadText(call.demand), call.aboard.empty() ? "" : loadText(call.aboard) + " aboard");
        put(4, std::isfinite(call.length) ? QLocale().toString(call.length, 'f', 1) : "");

        const Point place = m_itinerary.places[call.stop];
        QTextCharFormat link = style(8.5, false, m_scene.theme->accent());
        link.setAnchor(true);
        link.setFontUnderline(true);
        link.setAnchorHref(QString("https://www.google.com/maps/dir/?api=1&destination=%1,%2")
                               .arg(place.y, 0, 'f', 6)
                               .arg(std::remainder(place.x, 360), 0, 'f', 6));
        put(5, m_itinerary.isGeographic && index > 0 ? "Navigate" : "", {}, link);
    }

    const Scene& m_scene;
    Itinerary m_itinerary;
    QTextCursor m_cursor;
};

}

bool suitsDriverSheets(const Scene& scene)
{
    return scene.snapshot() && scene.run->problem.family->itineraryOf && shownItinerary(scene).travel;
}

void printDriverSheets(QPagedPaintDevice& pages, Scene scene)
{
    scene.theme = &Theme::light();
    QTextDocument document;
    document.setDocumentMargin(0);
    document.documentLayout()->setPaintDevice(&pages);
    document.setPageSize(pages.pageLayout().paintRectPixels(pages.logicalDpiX()).size());
    SheetComposer(document, scene).compose();
    document.print(&pages);
}

}
