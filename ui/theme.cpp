#include "ui/theme.h"

#include <QApplication>
#include <QFile>
#include <QPainter>
#include <QPalette>
#include <QStyleFactory>
#include <QSvgRenderer>

// Resources in a static library must be asked for, from outside any namespace.
static void loadResources()
{
    Q_INIT_RESOURCE(evoscope);
}

namespace evoscope {
namespace {

const Theme* appliedTheme = nullptr;
int textPixels = 13;
int appliedTextPixels = 0;

QByteArray resource(const QString& path)
{
    loadResources();
    QFile file(path);
    return file.open(QIODevice::ReadOnly) ? file.readAll() : QByteArray();
}

/// QIcon reads SVG only through a plug-in, which some systems package apart.
QPixmap rendered(const QByteArray& svg, int side)
{
    QPixmap pixmap(side, side);
    pixmap.fill(Qt::transparent);
    QPainter painter(&pixmap);
    QSvgRenderer(svg).render(&painter);
    return pixmap;
}

QPixmap tinted(const QString& name, const QColor& colour, int side)
{
    return rendered(resource(":/icons/" + name + ".svg").replace("currentColor", colour.name().toLatin1()), side);
}

}

const Theme& Theme::light()
{
    static const Theme theme{0xF4F5F7,
                             0xFFFFFF,
                             0xE1E4EA,
                             0x1A1D23,
                             0x596170,
                             0xB3261E,
                             {0x0072B2, 0xD55E00, 0x009E73, 0x882255, 0x332288, 0x6B4A00}};
    return theme;
}

const Theme& Theme::dark()
{
    static const Theme theme{0x12151B,
                             0x1B1F27,
                             0x2D333F,
                             0xE7EAF0,
                             0x9AA4B5,
                             0xFF8A80,
                             {0x56B4E9, 0xE69F00, 0x009E73, 0xCC79A7, 0x8877FF, 0xF0E442}};
    return theme;
}

const Theme& Theme::ofDesktop()
{
    static const bool isDark = QGuiApplication::palette().color(QPalette::Window).lightness() < 128;
    return isDark ? dark() : light();
}

QColor Theme::oneOfMany(int index) const
{
    // Hues a golden angle apart, in Ottosson's Oklab, where equal lightness looks equal.
    const double hue = 4.3 + 2.399963 * index;
    const double lightness = (card.lightness() < 128 ? 0.74 : 0.58) + 0.06 * ((index + 1) % 3 - 1);
    const double a = 0.14 * std::cos(hue);
    const double b = 0.14 * std::sin(hue);
    const double l = std::pow(lightness + 0.3963 * a + 0.2158 * b, 3);
    const double m = std::pow(lightness - 0.1056 * a - 0.0639 * b, 3);
    const double s = std::pow(lightness - 0.0895 * a - 1.2915 * b, 3);
    const auto channel = [](double linear) { return float(std::pow(std::clamp(linear, 0.0, 1.0), 1 / 2.2)); };
    return QColor::fromRgbF(channel(4.0767 * l - 3.3077 * m + 0.2310 * s),
                            channel(-1.2684 * l + 2.6098 * m - 0.3413 * s),
                            channel(-0.0042 * l - 0.7034 * m + 1.7076 * s))
        .rgb();
}

QColor Theme::diverging(double value) const
{
    return mixed(card, series[value < 0 ? 1 : 0], std::isfinite(value) ? std::min(std::abs(value), 1.0) : 0);
}

QColor Theme::sequential(double share) const
{
    const std::array<QColor, 3> stops = this == &dark() ? std::array<QColor, 3>{0x7560C9, 0x2AA198, 0xE8DF4A}
                                                        : std::array<QColor, 3>{0xE0B020, 0x21918C, 0x46327E};
    return share < 0.5 ? mixed(stops[0], stops[1], 2 * share) : mixed(stops[1], stops[2], 2 * share - 1);
}

void Theme::setLargeText(bool isLarge)
{
    textPixels = isLarge ? 16 : 13;
}

QIcon Theme::icon(const QString& name) const
{
    QIcon icon;
    for (const int side : {16, 24, 32}) {
        icon.addPixmap(tinted(name, text, side));
        icon.addPixmap(tinted(name, mixed(muted, window, 0.5), side), QIcon::Disabled);
    }
    return icon;
}

void Theme::applyToApplication() const
{
    ofDesktop(); // Before our own palette hides the desktop's.
    if (appliedTheme == this && appliedTextPixels == textPixels)
        return;
    appliedTheme = this;
    appliedTextPixels = textPixels;
    QPalette palette(text, card, card, grid, grid, text, card, card, window);
    palette.setColor(QPalette::AlternateBase, window);
    palette.setColor(QPalette::Highlight, accent());
    palette.setColor(QPalette::HighlightedText, card);
    palette.setColor(QPalette::Link, accent());
    palette.setColor(QPalette::PlaceholderText, muted);
    palette.setColor(QPalette::ToolTipBase, card);
    palette.setColor(QPalette::ToolTipText, text);
    for (const auto role : {QPalette::Text, QPalette::WindowText, QPalette::ButtonText})
        palette.setColor(QPalette::Disabled, role, mixed(muted, window, 0.4));

    QString style = resource(":/style.qss");
    const std::pair<const char*, QColor> colours[] = {
        {"@window", window}, {"@card", card},   {"@grid", grid},       {"@text", text},
        {"@muted", muted},   {"@error", error}, {"@accent", accent()}, {"@tint", mixed(card, accent(), 0.16)}};
    for (const auto& [name, colour] : colours)
        style.replace(name, colour.name());

    style.replace("@size", QString::number(textPixels)).replace("@small", QString::number(textPixels - 2));
    if (qApp->styleSheet().isEmpty())
        QApplication::setStyle(QStyleFactory::create("Fusion"));
    QApplication::setFont(interfaceFont(textPixels));
    QApplication::setPalette(palette);
    qApp->setStyleSheet(style);
}

const Theme* Theme::applied()
{
    return appliedTheme;
}

QIcon logo()
{
    return rendered(resource(":/evoscope.svg"), 128);
}

QFont interfaceFont(int pixels, QFont::Weight weight)
{
    QFont font("Inter");
    font.setStyleHint(QFont::SansSerif);
    font.setPixelSize(pixels);
    font.setWeight(weight);
    return font;
}

QColor withAlpha(QColor colour, double alpha)
{
    colour.setAlphaF(float(alpha));
    return colour;
}

QColor mixed(const QColor& from, const QColor& to, double share)
{
    const auto mix = [&](int a, int b) { return qRound(a + (b - a) * share); };
    return {mix(from.red(), to.red()), mix(from.green(), to.green()), mix(from.blue(), to.blue())};
}

}
