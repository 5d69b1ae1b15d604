#pragma once

#include "app/worker/worker.h"

#include <QFrame>

namespace slicewise {

// Says that the GPU has failed, and stays until the CPU back end has taken over.
class DeviceStrip : public QFrame {
    Q_OBJECT

public:
    explicit DeviceStrip(Worker& worker);
};

} // namespace slicewise
