#pragma once

#include "app/io/table.h"
#include "gpu/tables/dataset.h"

#include <set>

// What the columns of a table hold, and how they become a network's inputs.
namespace evoscope {

/// A few words among more different numbers than this are slips; among fewer, such as 1, 2, 3+, they are categories.
inline constexpr std::size_t mostCategoriesAmongNumbers = 12;

/// Blank, or one of the words that programs write for a missing number.
bool isMissingNumber(std::string_view cell);

/// The category that is `cell`, or else one that differs only in the case of its letters.
std::vector<std::string>::const_iterator findCategory(const Table& table, const std::vector<std::string>& categories,
                                                      std::string_view cell);

std::string nameOfColumn(const Table& table, int column);

/// Of `columns`, those worth learning from, as the training `rows` show them. `notes` says what became of the others.
/// Those in `kept` are never taken for ids.
std::vector<Feature> findFeatures(const Table& table, const std::vector<int>& columns, const std::set<int>& kept,
                                  std::span<const int> rows, std::vector<std::string>& notes);

int inputCountOf(const std::vector<Feature>& features);

/// Throws if that many rows of that many inputs are more than can be held.
void requireFewCells(const Table& table, i64 rows, i64 inputs);

/// A row of inputs for each of `rows`. An empty cell, or a category that training has not seen, is NaN, and is noted.
std::vector<float> readFeatures(const Table& table, const std::vector<Feature>& features, std::span<const int> rows,
                                std::vector<std::string>& notes);

}
