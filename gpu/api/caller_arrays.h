#pragma once

#include "gpu/core/buffer.h"
#include "gpu/recipe/recipe.h"

namespace slicewise {

// The arrays that a caller has passed, and which of their planes go with the next slices.
class CallerArrays {
public:
    // The resource and the queue must outlive it.
    CallerArrays(const Recipe& recipe, MemoryResource& memory, Queue& queue, Place place);

    // Throws UsageError unless a step reads an array of this name.
    void requireName(const std::string& name) const;

    // Room for a copy of planes from the host, and how many more bytes that would take.
    Batch roomFor(const std::string& name, const Batch& planes);
    double growthFor(const std::string& name, const Batch& planes) const;

    // The planes lie where kernels run. Returns true if it has had to change the recipe.
    bool take(const std::string& name, const Batch& planes, Recipe& recipe);

    // Both throw UsageError unless every array serves so many slices. They are valid until the next
    // call.
    Extras forWholeStack(int slices);
    Extras forNextSlices(int slices);

    // Throws UsageError if an array has lost its planes, since setting it has failed.
    void requireAll() const;

    void advance(int slices);
    void rewind();

private:
    struct Entry {
        Buffer copy;
        std::shared_ptr<ArrayPlanes> described = {};
        Batch planes = {};
        int used = 0;
    };

    Extras extrasFrom(bool isWhole, int slices);

    std::map<std::string, Entry> m_entries;
    std::vector<Batch> m_views;
    int m_slicesSoFar = 0;
};

} // namespace slicewise
