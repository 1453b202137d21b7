#pragma once

#include "gpu/networks/evaluator.h"

namespace evoscope {

/// A column that a network learns from.
struct Feature {
    std::string name;
    int column = 0;
    std::vector<std::string> categories; ///< Empty for numbers.
};

/// Examples to learn from: the training rows, then the validation rows, each in random order.
struct Dataset {
    static constexpr int mostInputs = 1024;
    static constexpr int mostClasses = 100;
    static constexpr i64 mostCells = 250'000'000;

    std::vector<Feature> features;
    Feature label; ///< Its categories are the classes.
    bool hasHeader = false;
    int columns = 0; ///< Of the table, with those that were left out.

    int inputs = 0;
    int trainingRows = 0;
    std::vector<float> values;  ///< A row of `inputs` for each example.
    std::vector<double> labels; ///< The class's number, or the value.
    std::vector<long> lines;    ///< Where each stood in its file.
    float noise = 0;            ///< Added to the scaled inputs in training, against overfitting.

    int rows() const { return int(labels.size()); }
    int validationRows() const { return rows() - trainingRows; }
    Span<const float> valuesOf(i64 first, i64 count) const { return {values.data() + first * inputs, count * inputs}; }
    bool hasClasses() const { return !label.categories.empty(); }
    const char* measureName() const { return hasClasses() ? "Accuracy" : "R²"; }
};

/// Learns the scaling from the training rows.
Task taskOf(const std::string& name, std::shared_ptr<const Dataset> data);

/// For each row of raw `values`: the probabilities of the classes, or the one value.
std::vector<float> predict(const Task& task, const Network& network, Span<const float> values);

/// The share of right classes, or R², of what predict() returned.
double qualityOf(const Task& task, const std::vector<float>& predictions, Span<const double> labels);

/// The rows that a test measures: the first few of each kind.
struct TestRows {
    explicit TestRows(const Dataset& data)
        : training(lesser(data.trainingRows, 2048)), validation(lesser(data.validationRows(), 2048)),
          scored(greater(training, 1024))
    {
    }

    int training;
    int validation;
    int scored; ///< Training rows with noise, by which the champion is chosen.

    EVO_SHARED int count() const { return scored + training + validation; }
};

}
