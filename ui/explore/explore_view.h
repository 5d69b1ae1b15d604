#pragma once

#include "ui/explore/explore_actions.h"
#include "ui/explore/measure_menu.h"
#include "ui/explore/section_view.h"
#include "ui/shell/view_page.h"

class QGridLayout;
class QLabel;
class QToolButton;

namespace slicewise {

// The source and its result, with linked pan and zoom, and the means to judge them.
class ExploreView : public ViewPage {
    Q_OBJECT

public:
    explicit ExploreView(const ViewHost& host);

    ImageView* mainPicture() const override { return m_sides[m_explorer.mainSide()].pane; }
    // The pictures with their captions and colour bars.
    QWidget* subject() override { return m_card; }
    std::chrono::milliseconds settlingTime() const override;
    bool hasAllFigures() const override;
    void setCurrent(bool isCurrent) override;
    bool awaitsPicture() override;
    void restoreSettings(const QVariantMap& settings) override;
    void rememberSettings(QVariantMap& settings) const override;

protected:
    void resizeEvent(QResizeEvent* event) override;

private:
    struct Side {
        QLabel* title;
        QLabel* caption;
        QWidget* pictures;
        QGridLayout* grid;
        PaneView* pane;
        QList<SectionView*> sections;
        QWidget* profile;
        QWidget* levels;
    };

    QWidget* makeTools(const ExploreActions& actions, const QList<QAction*>& drawingTools,
                       const QList<QAction*>& otherActions);
    void addPanels(const ViewHost& host, const MeasureActions& actions);
    void showPanels();
    void addSide(int side, Viewport& viewport);
    void placeSides();
    void arrange();
    void showFigures();

    Explorer& m_explorer;
    RegionMeasurer m_measurer{m_explorer};
    long m_paintedAnswer = 0; // The request whose report was the newest at the last repaint.
    bool m_isCurrent = false;
    Panel* m_channels = nullptr;
    Panel* m_regions = nullptr;
    QList<QToolButton*> m_labelled;
    QAction* m_play = nullptr;
    QWidget* m_card;
    QGridLayout* m_grid;
    std::array<Side, 2> m_sides{};
    QLabel* m_readOut;
    QLabel* m_difference;
    std::optional<std::pair<bool, bool>> m_placed; // Whether the source is alone, and has a pane.
};

} // namespace slicewise
