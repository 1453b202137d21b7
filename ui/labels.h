#pragma once

#include <QString>

namespace evoscope {

/// At most `most` characters. The ellipsis stands in the middle, because names and commands often differ only at
/// their ends.
inline QString shortened(const QString& text, qsizetype most)
{
    if (text.size() <= most)
        return text;
    const qsizetype head = most / 2;
    const qsizetype tail = text.size() - (most - head - 1);
    return text.first(head - qsizetype(text[head].isLowSurrogate())) + "…" +
           text.sliced(tail + qsizetype(text[tail].isLowSurrogate()));
}

}
