#pragma once

#include "ui/explore/explore_actions.h"
#include "ui/explore/pane_view.h"

class QGridLayout;
class QLabel;

namespace slicewise {

// The source and its result, with linked pan and zoom, and the means to judge them.
class ExploreView : public QWidget {
    Q_OBJECT

public:
    ExploreView(Workspace& workspace, Viewport& viewport, const ExploreActions& actions,
                const QList<QAction*>& otherActions);

    // The one that keys zoom.
    ImageView* mainPicture() const { return m_sides[rightSide].pane; }
    // The pictures with their captions and colour bars.
    QWidget* card() const { return m_card; }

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
    void addSide(int side, Workspace& workspace, Viewport& viewport);
    void arrange();
    void showFigures();

    Explorer& m_explorer;
    QWidget* m_card;
    QGridLayout* m_grid;
    std::array<Side, 2> m_sides{};
    QLabel* m_readOut;
    QLabel* m_difference;
    std::optional<bool> m_isSideBySide;
};

} // namespace slicewise
