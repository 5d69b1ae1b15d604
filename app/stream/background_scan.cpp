#include "app/stream/background_scan.h"

namespace slicewise {

BackgroundScan::BackgroundScan(DevicePlanes& supply, int reader, int places, PlanesAt planesAt)
    : m_supply(supply), m_reader(reader), m_places(places), m_planesAt(std::move(planesAt))
{
}

void BackgroundScan::advance(const std::function<void(int, const std::vector<Batch>&)>& visit)
{
    using namespace std::chrono_literals;
    for (const auto deadline = Clock::now() + 3ms; !isDone() && Clock::now() < deadline; ++m_done) {
        orderAhead();
        const auto planes = m_supply.take(m_planesAt(m_place), 2ms);
        if (!planes)
            return;
        visit(m_place, *planes);
        m_place = (m_place + 1) % m_places;
    }
}

void BackgroundScan::orderAhead()
{
    std::vector<int> ahead;
    const int wanted = m_supply.planesAhead();
    for (int i = 0; i < m_places - m_done && std::ssize(ahead) <= wanted; ++i) {
        const std::vector<int> planes =
            m_planesAt(static_cast<int>((std::int64_t(m_place) + i) % m_places));
        ahead.insert(ahead.end(), planes.begin(), planes.end());
    }
    m_supply.order(m_reader, std::move(ahead));
}

} // namespace slicewise
