#pragma once

#include "app/window/window_model.h"

#include <QComboBox>
#include <QFormLayout>

class QCheckBox;
class QDoubleSpinBox;
class QSpinBox;

namespace slicewise {

class HistogramSlider;

// Each control changes its own part of the recipe, so the rest keeps its exact values.
class RecipePanel : public QWidget {
    Q_OBJECT

public:
    explicit RecipePanel(WindowModel& model);

private:
    void addResize();
    void addFilters();
    void addEdges();
    void addPyramid();
    void addOutput();
    void addHeading(const QString& title);
    void addRow(const char* name, const QString& label, QWidget* control, const QString& help);

    template <class Value, std::size_t Count>
    QComboBox* addChoice(const char* name, const QString& label, const Names<Value, Count>& names,
                         Value Recipe::*part, const QString& help);
    QCheckBox* addSwitch(const char* name, const QString& label, bool Recipe::*part,
                         const QString& help);

    template <class Change>
    void edit(Change change);
    void applyResize();
    void applyThreshold();
    void showWhatApplies();
    void showGradient();

    WindowModel& m_model;
    Workspace& m_workspace;
    QFormLayout* m_form;
    QCheckBox* m_gray = nullptr;
    QComboBox* m_resizeBy = nullptr;
    QDoubleSpinBox* m_scale = nullptr;
    QSpinBox* m_width = nullptr;
    QSpinBox* m_height = nullptr;
    QComboBox* m_method = nullptr;
    QCheckBox* m_antialias = nullptr;
    QCheckBox* m_automatic = nullptr;
    QDoubleSpinBox* m_threshold = nullptr;
    HistogramSlider* m_gradient = nullptr;
    QComboBox* m_border = nullptr;
    QComboBox* m_along = nullptr;
    QSpinBox* m_shownLevel = nullptr;
};

} // namespace slicewise
