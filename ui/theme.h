#pragma once

#include <QColor>
#include <QFont>
#include <QIcon>
#include <array>

namespace evoscope {

struct Theme {
    QColor window, card, grid;
    QColor text, muted, error;
    std::array<QColor, 6> series;

    static const Theme& light();
    static const Theme& dark();

    /// Qt 6.4 cannot be asked for the desktop's scheme, so this guesses from the palette.
    static const Theme& ofDesktop();

    QColor accent() const { return series[0]; }
    QColor seriesColour(int index) const { return series[index % series.size()]; }

    /// For more things than there are series. All are about as strong, and consecutive ones differ clearly.
    QColor oneOfMany(int index) const;

    /// From series two at -1, through the card's colour, to series one at +1.
    QColor diverging(double value) const;

    /// From the worst at 0 to the best at 1, in colours that show on the card.
    QColor sequential(double share) const;

    /// A Bootstrap icon, by name, in the text's colour.
    QIcon icon(const QString& name) const;

    void applyToApplication() const;

    /// Of menus, forms and tables, from the next applyToApplication() on. Plots keep their own sizes.
    static void setLargeText(bool isLarge);

    /// The last one that was; null before that.
    static const Theme* applied();
};

QIcon logo();
QFont interfaceFont(int pixels = 13, QFont::Weight weight = QFont::Normal);
QColor withAlpha(QColor colour, double alpha);
QColor mixed(const QColor& from, const QColor& to, double share);

}
