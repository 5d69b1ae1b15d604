#pragma once

#include "app/explore/layer.h"
#include "app/explore/view_state.h"
#include "app/stream/background_scan.h"
#include "gpu/display/presenter.h"

namespace slicewise {

// Evenly spaced planes, each with the channels that follow it.
struct PlaneColumn {
    int first = 0;
    int stride = 1;
    int count = 1;
    int channels = 1;

    bool operator==(const PlaneColumn&) const = default;
    std::vector<int> planesAt(int place) const;
};

// The XZ and YZ views of one layer, which fill in as the planes come.
class Sections {
public:
    Sections(Device& device, DevicePlanes& supply, int reader, const PlaneColumn& column);

    const PlaneColumn& column() const { return m_column; }
    bool isDone() const { return m_walk.isDone(); }

    // The layer computes each plane. True if it has shown new pictures.
    bool advance(Layer& layer, FrameCaption caption, Point crosshair, Presenter& xz, Presenter& yz);

private:
    void resize(const Shape& plane);

    Device& m_device;
    PlaneColumn m_column;
    BackgroundScan m_walk;
    std::unique_ptr<Queue> m_queue;
    std::unique_ptr<MemoryResource> m_memory;
    Buffer m_rowBuffer;
    Buffer m_columnBuffer;
    Shape m_shape;
    Batch m_rows;    // One row from each plane.
    Batch m_columns; // One column from each plane, side by side.
    Recipe m_recipe;
    Point m_crosshair;
    Clock::time_point m_nextPicture;
};

} // namespace slicewise
