#include "app/desktop/picture_files.h"

#include "app/desktop/animations.h"
#include "app/families/family_io.h"
#include "ui/family_ui.h"
#include "ui/maps/driver_sheets.h"

#include <QBuffer>
#include <QLocale>
#include <QPdfWriter>
#include <QSvgGenerator>

namespace evoscope {
namespace {

constexpr int dotsPerInch = 96;

void writeSvg(QIODevice& device, const Scene& scene, const Figure& figure)
{
    QSvgGenerator svg;
    svg.setOutputDevice(&device);
    svg.setResolution(dotsPerInch);
    svg.setSize(figure.size * figure.scale);
    svg.setViewBox(QRect({}, figure.size));
    svg.setTitle("Evoscope"); // Qt does not escape these two, so they hold no text of the user's.
    svg.setDescription(figure.view);
    QPainter painter(&svg);
    paintFigure(painter, scene, figure);
}

/// XML has no way to write most control characters, and Qt passes on those in the user's names.
std::string validXml(QByteArray bytes)
{
    bytes.removeIf([](char byte) { return u8(byte) < ' ' && byte != '\t' && byte != '\n'; });
    return bytes.replace("\xef\xbf\xbe", "").replace("\xef\xbf\xbf", "").toStdString();
}

void writePdf(QIODevice& device, const Scene& scene, const Figure& figure)
{
    QPdfWriter pdf(&device);
    pdf.setCreator("Evoscope");
    pdf.setResolution(dotsPerInch);
    if (figure.view == driverSheetsName) {
        ioOf(scene.run->problem).requireSolution(scene.run->problem, selectionOf(scene).snapshot);
        const bool usesLetter = figure.paper.isEmpty() ? QLocale().measurementSystem() == QLocale::ImperialUSSystem ||
                                                             QLocale().territory() == QLocale::Canada
                                                       : figure.paper == "letter";
        pdf.setPageSize(usesLetter ? QPageSize::Letter : QPageSize::A4);
        pdf.setPageMargins({14, 14, 14, 14}, QPageLayout::Millimeter);
        printDriverSheets(pdf, scene);
        return;
    }
    const QSizeF inches = QSizeF(figure.size) * figure.scale / dotsPerInch;
    pdf.setPageSize(QPageSize(inches, QPageSize::Inch, {}, QPageSize::ExactMatch));
    pdf.setPageMargins({});
    QPainter painter(&pdf);
    painter.scale(figure.scale, figure.scale);
    paintFigure(painter, scene, figure);
}

}

std::string renderPicture(const std::string& extension, const Scene& scene, const Figure& figure,
                          const std::function<bool(double)>& proceed)
{
    const Answers::BlockingScope blocking(scene);
    if (isAnimationPath("picture" + extension))
        return renderAnimation(extension, scene, figure, proceed);
    QBuffer buffer;
    buffer.open(QIODevice::WriteOnly);
    if (extension == ".svg")
        writeSvg(buffer, scene, figure);
    else if (extension == ".pdf")
        writePdf(buffer, scene, figure);
    else if (!figureImage(scene, figure).save(&buffer, "PNG"))
        throw std::runtime_error("The picture could not be encoded.");
    return extension == ".svg" ? validXml(buffer.data()) : buffer.data().toStdString();
}

}
