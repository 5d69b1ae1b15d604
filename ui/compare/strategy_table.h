#pragma once

#include "app/workspace/workspace.h"

#include <QTableWidget>

namespace slicewise {

// Every strategy's figures, with the reason where one could not run.
class StrategyTable : public QTableWidget {
    Q_OBJECT

public:
    explicit StrategyTable(const Workspace& workspace);

protected:
    void showEvent(QShowEvent* event) override;

private:
    void refresh();
    void setCell(int row, int column, const std::string& text, Qt::Alignment alignment);

    const Workspace& m_workspace;
};

} // namespace slicewise
