#pragma once

#include "ui/recipe/array_buttons.h"
#include "ui/recipe/step_form.h"

#include <QFrame>

class QLabel;
class QPushButton;

namespace slicewise {

// One step of the recipe: a handle, a switch, its name, its time, and its arguments.
class StepCard : public QFrame {
    Q_OBJECT

public:
    explicit StepCard(const Step& step);

    StepForm& form() const { return *m_form; }
    ArrayButtons& arrays() const { return *m_arrays; }
    // Those that Tab goes through, from the top.
    QList<QWidget*> controls() const;
    void takeFocus();
    void showSelected(bool isSelected);
    void showTime(const QString& text, const QString& help);
    // An empty sentence hides it.
    void showProblem(const QString& sentence);

signals:
    void switched(bool isOn);
    void selectionToggled();
    void removeWanted();
    void duplicateWanted();
    void moveWanted(int places);
    // The points are on the screen.
    void dragged(QPoint to);
    void dropped(QPoint at);

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    QLayout* makeHeader(const Step& step);
    void addMenu();

    StepForm* m_form;
    ArrayButtons* m_arrays;
    QPushButton* m_name;
    QLabel* m_time;
    QLabel* m_problem;
};

} // namespace slicewise
