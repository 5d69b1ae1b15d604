#pragma once

#include "app/window/export_queue.h"

#include <QFrame>

namespace slicewise {

// An export's size, progress and time left, the way to cancel it, and afterwards what it clipped.
// With none of these to show, the strip is hidden.
class ExportStrip : public QFrame {
    Q_OBJECT

public:
    explicit ExportStrip(ExportQueue& exporter);
};

} // namespace slicewise
