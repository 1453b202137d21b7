#pragma once

#include "ui/figure.h"

namespace evoscope {

/// The bytes of a GIF, MP4 or WebM: of the episode for a replay, and otherwise of the run up to the generation shown.
/// `proceed` is as for renderPicture().
std::string renderAnimation(const std::string& extension, const Scene& shown, const Figure& figure,
                            const std::function<bool(double)>& proceed);

}
