#pragma once

#include "app/compare/racer.h"

#include <QFrame>

class QCheckBox;
class QComboBox;
class QLabel;
class QStackedWidget;
class QTabBar;

namespace slicewise {

// The plots under the lanes. Opening the table or the sweep starts its measurements.
class PlotTabs : public QFrame {
    Q_OBJECT

public:
    enum Tab { TimelineTab, TimeTab, MemoryTab, TableTab, SweepTab, MapTab };

    explicit PlotTabs(Racer& racer);

    QStringList titles() const;
    void showTab(int tab);

private:
    QWidget* makeSweepChoices();
    void applyTab();
    void showCaptions();

    Racer& m_racer;
    QTabBar* m_tabs;
    QStackedWidget* m_pages;
    QComboBox* m_axis = nullptr;
    QCheckBox* m_sweepsAll = nullptr;
    QWidget* m_sweepChoices;
    QLabel* m_workload;
    QLabel* m_notes;
};

} // namespace slicewise
