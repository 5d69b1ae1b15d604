#pragma once

#include "app/stream/device_planes.h"

#include <functional>

namespace slicewise {

// Goes through some of a stack's planes, a few at a time, and has the next ones read meanwhile.
class BackgroundScan {
public:
    using PlanesAt = std::function<std::vector<int>(int place)>;

    BackgroundScan(DevicePlanes& supply, int reader, int places, PlanesAt planesAt);
    ~BackgroundScan() { m_supply.order(m_reader, {}); }
    BackgroundScan(const BackgroundScan&) = delete;
    BackgroundScan& operator=(const BackgroundScan&) = delete;

    // Visits planes for a few milliseconds.
    void advance(const std::function<void(int place, const std::vector<Batch>& planes)>& visit);

    // The scan goes on from where it is, and round, until it has been everywhere again.
    void repeat() { m_done = 0; }

    int done() const { return m_done; }
    double share() const { return static_cast<double>(m_done) / m_places; }
    bool isDone() const { return m_done == m_places; }

private:
    void orderAhead();

    DevicePlanes& m_supply;
    int m_reader;
    int m_places;
    PlanesAt m_planesAt;
    int m_place = 0;
    int m_done = 0;
};

} // namespace slicewise
