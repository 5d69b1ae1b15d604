#include "ui/compare/strategy_table.h"

#include "app/report/comparison_report.h"
#include "app/report/qt_text.h"
#include "ui/widgets/controls.h"

#include <QHeaderView>

namespace slicewise {

StrategyTable::StrategyTable(const Racer& racer) : m_racer(racer)
{
    setObjectName("strategyTable");
    setAccessibleName(tr("Table of all strategies"));
    setEditTriggers(NoEditTriggers);
    setTabKeyNavigation(false);
    setShowGrid(false);
    setWordWrap(false);
    setHorizontalScrollMode(ScrollPerPixel);
    verticalHeader()->setMinimumSectionSize(1);
    verticalHeader()->setDefaultSectionSize(fontMetrics().height() + 3);
    horizontalHeader()->setDefaultAlignment(Qt::AlignRight | Qt::AlignVCenter);
    connect(&racer, &Racer::reported, this, &StrategyTable::refresh);
}

void StrategyTable::showEvent(QShowEvent* /*event*/)
{
    refresh();
}

void StrategyTable::refresh()
{
    if (!isVisible())
        return;
    const Comparison& comparison = m_racer.report().comparison;
    const std::vector<LaneResult>& lanes = comparison.everyStrategy();
    std::vector<Column> columns;
    QStringList titles;
    for (const ColumnGroup& group : columnsOf(comparison))
        columns.insert(columns.end(), group.columns.begin(), group.columns.end());
    for (const Column& column : columns)
        titles << qt(column.title);
    setColumnCount(static_cast<int>(columns.size()));
    setHorizontalHeaderLabels(titles);
    setRowCount(static_cast<int>(lanes.size()));
    clearSpans();

    QStringList names;
    for (int row = 0; row < rowCount(); ++row) {
        const LaneResult& lane = lanes[row];
        names << qt(lane.strategy.name);
        for (int column = 0; column < columnCount(); ++column) {
            const std::string text = lane.timedSamples > 0 ? columns[column].text(lane) : "";
            setCell(row, column, text, Qt::AlignRight);
            // Columns only ever widen, so that they do not jitter.
            const int needed = std::max(fontMetrics().horizontalAdvance(qt(text)),
                                        fontMetrics().horizontalAdvance(titles[column]))
                               + 20;
            if (needed > columnWidth(column) || lane.samples == 0)
                setColumnWidth(column, std::max(needed, row == 0 ? 0 : columnWidth(column)));
        }
        if (!lane.runs()) {
            setCell(row, 0, lane.problem, Qt::AlignLeft);
            setSpan(row, 0, 1, columnCount());
        }
    }
    setVerticalHeaderLabels(names);
}

void StrategyTable::setCell(int row, int column, const std::string& text, Qt::Alignment alignment)
{
    if (!item(row, column))
        setItem(row, column, new QTableWidgetItem);
    item(row, column)->setText(qt(text));
    item(row, column)->setTextAlignment(alignment | Qt::AlignVCenter);
}

} // namespace slicewise
