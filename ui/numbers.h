#pragma once

#include <QLocale>
#include <cmath>

namespace evoscope {

/// For people to read, in their locale: whole numbers in full, and others to about `digits` digits.
inline QString formatNumber(double value, int digits = 5)
{
    if (!std::isfinite(value))
        return "–";
    const double size = std::abs(value);
    if (size >= 1e13 || (size < 1e-4 && size > 0))
        return QLocale().toString(value, 'g', digits);
    const int decimals = value == std::trunc(value) ? 0 : std::max(0, digits - 1 - int(std::floor(std::log10(size))));
    return QLocale().toString(value, 'f', decimals);
}

inline QString formatWithUnit(double value, const std::string& unit)
{
    return formatNumber(value) + QString::fromStdString(unit.empty() ? "" : " " + unit);
}

/// As the user would write a load: 22.5, and never 22.500, which some read as thousands.
inline QString formatAmount(double value)
{
    QLocale locale;
    locale.setNumberOptions(QLocale::OmitGroupSeparator);
    return locale.toString(value, 'g', 10);
}

inline QString formatPercent(double share, int decimals)
{
    return std::isfinite(share) ? QLocale().toString(100 * share, 'f', decimals) + "%" : formatNumber(share);
}

inline QString formatPercent(double share)
{
    return formatPercent(share, std::abs(share) < 0.1 ? 2 : 0);
}

/// Such as "1 route" and "12 routes".
inline QString counted(double count, const QString& noun)
{
    return formatNumber(count) + " " + noun + (count == 1 ? "" : "s");
}

inline QString formatDuration(double seconds)
{
    return seconds < 120 ? QLocale().toString(seconds, 'f', seconds < 10 ? 2 : 1) + " s"
                         : QLocale().toString(seconds / 60, 'f', 1) + " min";
}

}
