#pragma once

#include "app/workspace/workspace.h"

#include <QDialog>

class QCheckBox;
class QComboBox;
class QDoubleSpinBox;
class QLabel;
class QPushButton;
class QSpinBox;

namespace slicewise {

class RawPreview;

// Asks for the layout of a file without a header, and shows what each answer would give.
class RawDialog : public QDialog {
    Q_OBJECT

public:
    // The dialog deletes itself when it closes.
    RawDialog(QWidget* parent, Workspace& workspace, Input input);

private:
    RawLayout rawLayout() const;
    void requestPreview();
    void showPreview(const QImage& picture, quint64 fileBytes);

    Input m_input;
    RawPreview* m_preview;
    QSpinBox* m_width;
    QSpinBox* m_height;
    QSpinBox* m_planes;
    QComboBox* m_type;
    QDoubleSpinBox* m_offset;
    QCheckBox* m_bigEndian;
    QLabel* m_picture;
    QLabel* m_fit;
    QPushButton* m_open = nullptr;
    int m_planesHeld = 1;
};

} // namespace slicewise
