#pragma once

#include "app/window/window_model.h"

#include <QWidget>

class QBoxLayout;
class QSpinBox;

namespace slicewise {

class StepCard;

// The workspace's recipe as a list of cards.
class RecipePanel : public QWidget {
    Q_OBJECT

public:
    explicit RecipePanel(WindowModel& model);

signals:
    // The user has just added or moved it.
    void cardPlaced(QWidget* card);

private:
    QWidget* makeAddButton();
    StepCard* makeCard(const Step& shown);
    void add(const StepKind& kind);
    std::function<void(const std::string&)> kernelAdder();
    int placeFor(const Step& step) const;
    void insert(const Step& step, int place);
    void moveStep(int from, int to);
    void showDropLine(const QPoint& onScreen);
    int gapAt(const QPoint& onScreen) const;

    // The cards show this change already.
    void edit(int index, const Step& step);
    // The card at that place then takes the focus.
    void rearrange(std::vector<Step> steps, int focused);

    void followRecipe();
    void showCards(const std::vector<Step>& steps);
    void orderTabs();
    void showProblem();
    void showSelection();
    void showTimes();
    void showLevel();

    WindowModel& m_model;
    Workspace& m_workspace;
    std::vector<Step> m_shown; // By the cards.
    std::vector<StepCard*> m_cards;
    QBoxLayout* m_list;
    QWidget* m_dropLine;
    QWidget* m_add;
    QSpinBox* m_shownLevel;
};

} // namespace slicewise
