#pragma once

// What the views of a function are drawn from. Places are coordinates in the unit cube.

#include "gpu/core/archive.h"
#include "gpu/functions/function.h"

namespace evoscope {

/// A rectangle through one point, along two of the variables. If they are the same, it is a line.
struct LandscapeSlice {
    std::vector<double> through;
    int across = 0;
    int up = 0;
    double left = 0, bottom = 0, right = 1, top = 1;

    static void fields(auto visit, auto&... self)
    {
        visit("through", self.through...);
        visit("across", self.across...);
        visit("up", self.up...);
        visit("left", self.left...);
        visit("bottom", self.bottom...);
        visit("right", self.right...);
        visit("top", self.top...);
    }
};

struct Landscape {
    LandscapeSlice slice;
    int columns = 0;
    std::vector<FunctionValue> cells; ///< At their middles, row by row from the top. Empty if the function has crashed.

    static void fields(auto visit, auto&... self)
    {
        visit("slice", self.slice...);
        visit("columns", self.columns...);
        visit("cells", self.cells...);
    }
};

// For Problem::answer.
Archive landscapeQuestion(const LandscapeSlice& slice);
Archive answerWithLandscape(const Function& function, const Archive& question);
Landscape landscapeFrom(const Archive& answer);

struct Spread {
    double low = NAN; ///< 5% of the members lie below this,
    double median = NAN;
    double high = NAN; ///< and 5% above this.
};

/// Of one coordinate, among rows of `dimensions`.
Spread spreadOf(const std::vector<double>& members, int dimensions, int coordinate);

}
