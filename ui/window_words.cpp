#include "ui/window_words.h"

#include <QRegularExpression>

namespace evoscope {

QString labelOfKey(QString key)
{
    key.replace('_', ' ');
    return key.left(1).toUpper() + key.mid(1);
}

QString inWindowWords(QString message)
{
    // Only after the words with which advice begins, so that a compiler's or a program's text stays as it is.
    static const QRegularExpression advice(
        R"((?<=[Ss]et |as in |with |, or | or |otherwise |” )([a-z_]+)=(#?[\w+-]+(?:\.\d[\w+-]*)?))");
    for (QRegularExpressionMatch match; (match = advice.match(message)).hasMatch();) {
        const QString key = match.captured(1);
        const QString value = match.captured(2).replace('#', key == "start" || key == "end" ? "stop " : "column ");
        message.replace(match.capturedStart(), match.capturedLength(),
                        "“" + labelOfKey(key) + (value == "COLUMN" ? "" : ": " + value) + "”");
    }
    static const QRegularExpression option(R"( \(--[a-z-]+\))");
    return message.replace("” “", "” and “")
        .remove(option)
        .replace("If you trust the file that asks for it, add --trust.", "Press Run to see it and decide.")
        .replace("Leave out --device.", "Choose the CPU as the device.");
}

}
