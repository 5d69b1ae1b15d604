#pragma once

#include "app/stream/plane_feed.h"
#include "app/stream/share.h"
#include "gpu/core/reading.h"

namespace slicewise {

// Takes a whole stack through a recipe, a little at a time. Reading, uploading and computing
// overlap as far as the strategy allows.
class StreamedPass {
public:
    // A push gives the sink no more than this, or one plane.
    static constexpr std::size_t mostResultBytes = 8 << 20;

    // The recipe must have had its prepasses. Throws at once if it cannot be applied.
    StreamedPass(Device& device, const SourcePointer& source, const Recipe& recipe,
                 const Strategy& strategy, const std::optional<Share>& share = {});

    // Pushes a few planes. False if none came in time.
    bool push(Sink& sink, std::chrono::milliseconds patience);

    // The last plane counts only once all that it gives has come.
    int planesDone() const { return m_done - (m_hasPendingTurn ? 1 : 0); }
    int planes() const { return m_order.source->info().planes; }
    bool isDone() const { return planesDone() == planes(); }
    // For a prepass: the findingsKeyOf() each result.
    std::vector<int> channelsOfResults() const;
    // By the recipe's conversion, so far. It waits for the device.
    LostValues lostValues() { return m_pipeline.lostValues(); }

private:
    // The planes as they are pushed.
    struct Order {
        Order(const SourcePointer& stack, const Recipe& given, const std::optional<Share>& share);

        // Each sets the source, and returns its planes' places in the stack if those are needed.
        std::vector<int> takeInGroups(const SourcePointer& stack,
                                      const std::optional<Share>& share);
        std::vector<int> takeAsVolumes(const PlaneSource& stack, const std::optional<Share>& share);
        std::vector<int> takeOnly(const SourcePointer& stack, std::vector<int> planes);

        Recipe recipe;
        SourcePointer source;
        std::vector<SourcePointer> arrays; // Null for those that are not streamed.
        std::vector<int> slices;           // By plane, if a step reads their indices.
        std::vector<int> groupEnds; // After each, the sink gets the reduction and a new one starts.
        std::vector<int> channels;  // By plane, if the recipe can differ between channels.
        std::vector<int> channelsOfResults; // These two are only with volumes.
        std::optional<SliceSpan> aim;
    };

    bool pushPlanes(Sink& sink, std::chrono::milliseconds patience);
    int planesAlike(int most) const;
    void prepareFor(const Shape& shape, int count, Place place);

    Order m_order;
    std::size_t m_group = 0;
    PlaneFeed m_feed;
    std::vector<std::unique_ptr<PlaneFeed>> m_arrayFeeds; // These two are by the recipe's arrays.
    std::vector<Batch> m_arrays;
    Pipeline m_pipeline;
    Shape m_shape;
    int m_planesPerPush = 1;
    int m_done = 0;
    bool m_hasPendingTurn = false;
};

} // namespace slicewise
