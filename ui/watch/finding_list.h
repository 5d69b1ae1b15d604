#pragma once

#include "gpu/trace/watch_report.h"

#include <QListWidget>

namespace slicewise {

// One card for each finding. The selection stays with its finding as the order changes.
class FindingList : public QListWidget {
    Q_OBJECT

public:
    FindingList();

    void showFindings(const std::vector<watch::Finding>& findings);
    // Null if there is none. Until the user chooses, it is the first.
    const watch::Finding* selected() const;
    void forgetChoice() { m_hasChosen = false; }

signals:
    void chosen();

private:
    std::vector<watch::Finding> m_findings;
    bool m_hasChosen = false;
};

} // namespace slicewise
