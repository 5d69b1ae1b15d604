#pragma once

#include "app/explore/explore_report.h"

#include <QFormLayout>
#include <QWidget>

class QComboBox;

namespace slicewise {

class ValueField;

// A control for each argument of one step, made from the step's description. Each control changes
// only its own argument, so the others keep their exact values.
class StepForm : public QWidget {
    Q_OBJECT

public:
    explicit StepForm(Step step);

    // Null hides the histogram.
    void showLevel(const LevelReport* report, bool isPlaying);

signals:
    void edited(const slicewise::Step& step);
    void codeWanted();
    void kernelAllowed(const std::string& path);
    void otherKernelWanted();

private:
    // A row of the form, and when it is there.
    struct Row {
        QWidget* control;
        std::function<bool()> isShown;
    };

    void addWords(const Argument& argument);
    void addSwitch(const Argument& argument);
    void addExpression(const Argument& argument);
    void addKernel(const Argument& argument);
    void addAlternatives(const Argument& first, const Argument& second);
    ValueField* addValue(const Argument& argument, const QString& label);
    void addWordsOrValue(const Argument& argument);
    void addHistogram(const Argument& argument, ValueField* field);
    QComboBox* addList(const std::string& name, const QString& label, const Argument& argument,
                       const QStringList& items);
    void addRow(const QString& label, QWidget* control, std::function<bool()> isShown);
    void set(const Argument& argument, const Value& value);
    void showRows();

    Step m_step;
    QFormLayout* m_form;
    std::vector<Row> m_rows;
    std::vector<std::function<void()>> m_listUpdates; // One control can change what another shows.
    std::function<void(const LevelReport&, bool isPlaying)> m_showLevel;
    bool m_hasLevel = false;
};

} // namespace slicewise
