#pragma once

#include "app/workspace/workspace.h"

#include <QFrame>

class QLabel;
class QToolButton;

namespace slicewise {

// Marks a recording as one, and offers one where there is no GPU.
class RecordingStrip : public QFrame {
    Q_OBJECT

public:
    explicit RecordingStrip(Workspace& workspace);

private:
    void refresh();

    Workspace& m_workspace;
    QLabel* m_text;
    QToolButton* m_button;
};

} // namespace slicewise
