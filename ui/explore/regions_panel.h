#pragma once

#include "app/explore/region_measurer.h"

#include <QWidget>

class QComboBox;
class QLabel;
class QListWidget;
class QTableWidget;

namespace slicewise {

class RegionPlot;

// The list of regions, and the figures of the chosen one.
class RegionsPanel : public QWidget {
    Q_OBJECT

public:
    // The actions become its buttons.
    RegionsPanel(Explorer& explorer, RegionMeasurer& measurer, const QList<QAction*>& actions);

    bool hasAllFigures() const;

private:
    void layOut(const QList<QAction*>& actions);
    void showList();
    void showFigures();
    void showOrigin();
    QString sizeTextOf(const DrawnRegion& region) const;

    Explorer& m_explorer;
    RegionMeasurer& m_measurer;
    QListWidget* m_list;
    QLabel* m_size;
    QComboBox* m_origin;
    QTableWidget* m_table;
    QComboBox* m_figure;
    QComboBox* m_axis;
    RegionPlot* m_plot;
    QTimer m_due;
};

} // namespace slicewise
