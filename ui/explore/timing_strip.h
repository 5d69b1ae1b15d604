#pragma once

#include "app/explore/explorer.h"

#include <QWidget>

namespace slicewise {

// What the last picture cost, and for how long nothing has been allocated.
class TimingStrip : public QWidget {
    Q_OBJECT

public:
    explicit TimingStrip(Explorer& explorer);
};

} // namespace slicewise
