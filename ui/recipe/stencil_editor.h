#pragma once

#include "gpu/expression/parser.h"

#include <QTimer>
#include <QWidget>

class QBoxLayout;
class QComboBox;
class QLabel;
class QPlainTextEdit;

namespace slicewise {

// The text of a stencil, its presets and its parameters. Text with a mistake changes nothing.
class StencilEditor : public QWidget {
    Q_OBJECT

public:
    explicit StencilEditor(const Stencil& stencil);

signals:
    void changed(const slicewise::Stencil& stencil);
    void codeWanted();

private:
    void choosePreset(int index);
    void applyText();
    void apply(const std::string& text, const ParameterValues& values);
    void showMistake(const QString& message, TextPlace place);
    void showStencil();
    void moveParameter(std::size_t index, double value);

    Stencil m_stencil;
    QComboBox* m_presets;
    QPlainTextEdit* m_text;
    QLabel* m_mistake;
    QBoxLayout* m_sliders;
    std::vector<Stencil::Parameter> m_shown; // By the sliders.
    QTimer m_pause;                          // In the typing.
};

} // namespace slicewise
