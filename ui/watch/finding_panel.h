#pragma once

#include "gpu/trace/watch_report.h"

#include <QWidget>

class QLabel;
class QPlainTextEdit;

namespace slicewise {

// The selected finding: what to change, and the lines of source round it.
class FindingPanel : public QWidget {
    Q_OBJECT

public:
    FindingPanel();

    // The panel hides if there is no finding.
    void showFinding(const watch::Finding* finding);

private:
    void showSource(const watch::Finding& finding);

    QLabel* m_advice;
    QLabel* m_place;
    QPlainTextEdit* m_source;
};

} // namespace slicewise
