#pragma once

#include "app/io/table.h"

// The column that a network learns to predict.
namespace evoscope {

enum class LabelKind { Auto, Classes, Values };

struct Labels {
    std::vector<std::string> classes; ///< Empty for values.
    std::vector<double> ofRow;        ///< The class's number, or the value. NaN for a row that has none.
};

Labels readLabels(const Table& table, int column, LabelKind kind);

/// Those that may be slips: one word in two spellings, or a mark for a missing label.
void noteDoubtfulClasses(const std::vector<std::string>& classes, std::vector<std::string>& notes);

}
