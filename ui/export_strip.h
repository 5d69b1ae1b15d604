#pragma once

#include "app/workspace/exporter.h"

#include <QFrame>

namespace slicewise {

// An export's size, progress and time left, and the way to cancel it. Otherwise it is hidden.
class ExportStrip : public QFrame {
    Q_OBJECT

public:
    explicit ExportStrip(Exporter& exporter);
};

} // namespace slicewise
