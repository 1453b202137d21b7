#pragma once

#include "app/io/files.h"
#include "ui/figure.h"

namespace evoscope {

/// The bytes of a PNG, SVG or PDF of the scene, or of an animation of it. `proceed` is told the share that is done,
/// and may cancel, which gives an empty result.
std::string renderPicture(
    const std::string& extension, const Scene& scene, const Figure& figure,
    const std::function<bool(double)>& proceed = [](double) { return true; });

}
