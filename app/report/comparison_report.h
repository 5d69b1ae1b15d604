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

struct ColumnGroup {
    std::string title;
    std::vector<Column> columns;
};

// Each group fits a terminal. They refer to the comparison.
std::vector<ColumnGroup> columnsOf(const Comparison& comparison);
// The measured ceilings, and what the break-even is against.
std::string tableNotes(const Comparison& comparison);

// A row of titles, and one for each lane that ran.
using TextGrid = std::vector<std::vector<std::string>>;
TextGrid gridOf(const ColumnGroup& group, const std::vector<LaneResult>& lanes);
TextGrid gridOf(const Sweep& sweep);

// What was measured, on what and when, as labels and values.
std::vector<std::pair<const char*, std::string>> factsOf(const Comparison& comparison);

std::string comparisonTable(const Comparison& comparison);
std::string comparisonCsv(const Comparison& comparison);
// One page that needs no other file, and runs no script.
std::string comparisonHtml(const Comparison& comparison);
inline constexpr std::string_view htmlMark = R"(<meta name="generator" content="slicewise">)";
// Chrome trace events, which Perfetto opens.
std::string comparisonTrace(const Comparison& comparison);

enum class Detail { Figures, FiguresAndPlots };
QJsonObject comparisonJson(const Comparison& comparison, Detail detail);
// Reads what comparisonJson wrote. Throws an Error whose message completes "Could not read X: ".
Comparison comparisonFrom(const QJsonObject& json);

} // namespace slicewise
