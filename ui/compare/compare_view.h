#pragma once

#include "app/compare/racer.h"
#include "ui/shell/view_page.h"

#include <QLabel>

class QBoxLayout;
class QSplitter;

namespace slicewise {

class LanePanel;
class PlotTabs;

// The lanes side by side, under their verdict and above their plots.
class CompareView : public ViewPage {
    Q_OBJECT

public:
    explicit CompareView(const ViewHost& host);

    ImageView* mainPicture() const override;
    std::chrono::milliseconds settlingTime() const override;
    void setCurrent(bool isCurrent) override;
    void restoreSettings(const QVariantMap& settings) override;
    void rememberSettings(QVariantMap& settings) const override;
    std::string nameInTitle() const override;
    QString sharedDisplayText() const override;
    std::optional<StackSummary> stackSummary() const override;
    QString paceText() const override;

protected:
    void resizeEvent(QResizeEvent* event) override;

private:
    // The actions become buttons beside the verdict.
    QLayout* makeHeader(const QList<QAction*>& actions);
    void addPlotItems(const ViewHost& host);
    void showLanes();
    void showVerdict();

    Racer& m_racer;
    QLabel* m_headline;
    QLabel* m_beside;
    QLabel* m_advice;
    QLabel* m_caveats;
    QBoxLayout* m_standingsAndButtons = nullptr;
    std::vector<LanePanel*> m_lanes;
    PlotTabs* m_plots;
    QSplitter* m_splitter;
    QList<QAction*> m_onlyInCompare;
};

} // namespace slicewise
