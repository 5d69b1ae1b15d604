#pragma once

#include "ui/explore/explore_actions.h"
#include "ui/explore/pane_view.h"
#include "ui/shell/view_page.h"

class QGridLayout;
class QLabel;

namespace slicewise {

// The source and its result, with linked pan and zoom, and the means to judge them.
class ExploreView : public ViewPage {
    Q_OBJECT

public:
    explicit ExploreView(const ViewHost& host);

    ImageView* mainPicture() const override { return m_sides[rightSide].pane; }
    // The pictures with their captions and colour bars.
    QWidget* subject() override { return m_card; }
    std::chrono::milliseconds settlingTime() const override;
    void setCurrent(bool isCurrent) override;
    void prepareToPaint() override { m_explorer.catchUp(); }
    void restoreSettings(const QVariantMap& settings) override;
    void rememberSettings(QVariantMap& settings) const override;

private:
    struct Side {
        QLabel* title;
        QLabel* caption;
        QWidget* pictures;
        QGridLayout* grid;
        PaneView* pane;
        QList<QWidget*> sections;
        QWidget* profile;
    };

    QLayout* makeTools(const ExploreActions& actions, const QList<QAction*>& otherActions);
    void addSide(int side, Viewport& viewport);
    void arrange();
    void showFigures();

    Explorer& m_explorer;
    QAction* m_play = nullptr;
    QWidget* m_card;
    QGridLayout* m_grid;
    std::array<Side, 2> m_sides{};
    QLabel* m_readOut;
    QLabel* m_difference;
    std::optional<bool> m_isSideBySide;
};

} // namespace slicewise
