#pragma once

// NVRTC reads this header too.

#include "gpu/core/portable.h"

namespace evoscope {

enum class Ink { Scenery, First, Second, Third, Text };

/// A line with round ends, which makes a disc too. Lengths are in the task's own units, with y upwards.
struct Stroke {
    static constexpr const char* layout = "f4,f4,f4,f4,f4,i4";

    float x1, y1, x2, y2, width;
    Ink ink;
};

/// What a task draws itself on.
struct Drawing {
    static constexpr int mostStrokes = 256;

    float left = -1, bottom = -1, right = 1, top = 1;
    int count = 0;
    Stroke strokes[mostStrokes];

    /// The part of the world that is shown.
    EVO_SHARED void show(float x1, float y1, float x2, float y2) { left = x1, bottom = y1, right = x2, top = y2; }

    EVO_SHARED void line(float x1, float y1, float x2, float y2, float width, Ink ink)
    {
        if (count < mostStrokes)
            strokes[count++] = {x1, y1, x2, y2, width, ink};
    }

    EVO_SHARED void disc(float x, float y, float radius, Ink ink) { line(x, y, x, y, 2 * radius, ink); }

    /// A rod from a pivot, at an angle clockwise from straight up.
    EVO_SHARED void rod(float x, float y, float angle, float length, float width, Ink ink)
    {
        line(x, y, x + length * sinf(angle), y + length * cosf(angle), width, ink);
    }
};

}
