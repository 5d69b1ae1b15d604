#pragma once

#include "app/explore/explorer.h"

#include <QWidget>

namespace slicewise {

// One side's values along the line.
class ProfilePlot : public QWidget {
    Q_OBJECT

public:
    ProfilePlot(Explorer& explorer, int side);

    // The length is in real units if there are any, and else in the source's pixels.
    QString lineLength() const;

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    Explorer& m_explorer;
    int m_side;
};

} // namespace slicewise
