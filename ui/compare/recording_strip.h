#pragma once

#include "app/compare/racer.h"

#include <QFrame>

class QLabel;
class QToolButton;

namespace slicewise {

// Marks a recording as one, and offers one where there is no GPU.
class RecordingStrip : public QFrame {
    Q_OBJECT

public:
    explicit RecordingStrip(Racer& racer);

private:
    void refresh();

    Racer& m_racer;
    QLabel* m_text;
    QToolButton* m_button;
};

} // namespace slicewise
