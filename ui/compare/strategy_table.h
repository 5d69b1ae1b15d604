#pragma once

#include "app/compare/racer.h"

#include <QTableWidget>

namespace slicewise {

// Every strategy's figures, with the reason where one could not run.
class StrategyTable : public QTableWidget {
    Q_OBJECT

public:
    explicit StrategyTable(const Racer& racer);

protected:
    void showEvent(QShowEvent* event) override;

private:
    void refresh();
    void setCell(int row, int column, const std::string& text, Qt::Alignment alignment);

    const Racer& m_racer;
};

} // namespace slicewise
