#pragma once

#include "gpu/lab/comparison.h"

#include <functional>

class QJsonObject;

namespace slicewise {

// One figure of every strategy, as the window's table and the printed one show it.
struct Column {
    std::string title;
    std::function<std::string(const LaneResult&)> text;
};

// In groups that each fit a terminal. They refer to the comparison.
std::vector<std::vector<Column>> columnsOf(const Comparison& comparison);
// The measured ceilings, and what the break-even is against.
std::string tableNotes(const Comparison& comparison);

std::string comparisonTable(const Comparison& comparison);
std::string comparisonCsv(const Comparison& comparison);
// Chrome trace events, which Perfetto opens.
std::string comparisonTrace(const Comparison& comparison);

enum class Detail { Figures, FiguresAndPlots };
QJsonObject comparisonJson(const Comparison& comparison, Detail detail);
// Reads what comparisonJson wrote. Throws an Error whose message completes "Could not read X: ".
Comparison comparisonFrom(const QJsonObject& json);

} // namespace slicewise
