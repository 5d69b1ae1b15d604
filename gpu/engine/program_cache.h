#pragma once

#include "gpu/core/table_store.h"
#include "gpu/engine/program.h"

#include <list>

namespace slicewise {

// One recipe's programs, for the shapes that have come lately.
class ProgramCache {
public:
    // The kernels must run on this queue.
    ProgramCache(Device& device, Queue& queue, Recipe recipe, bool fused,
                 Kernels kernels = Kernels::Fastest);

    const Recipe& recipe() const { return m_recipe; }
    bool isGeneral() const { return m_kernels == Kernels::General; }
    void setRecipe(const Recipe& recipe);

    // The conversions of all programs from now on add to it.
    void countLostValuesIn(LostValues* lost);

    // The programs from now on are for this channel.
    void setChannel(int channel) { m_channel = channel; }
    int channel() const { return m_channel; }

    // From now on it never waits for a kernel that others can stand in for. They give the same
    // bits.
    void compileInBackground() { m_waitsForCompiler = false; }
    bool hasStandIns() const { return !m_awaited.empty(); }

    // Forgets its programs if a kernel has come that one of them waits for, and says so.
    bool dropOutdated();

    // Valid until it has to forget: rather than allocate for a new shape, it makes room.
    const Program& forShape(const Shape& shape);

    // From now on it allocates instead, for a loop that will come back to every shape.
    void keepAll() { m_keepsAll = true; }
    long timesForgotten() const { return m_timesForgotten; }

    TableStore& tables() { return m_tables; }

private:
    void forget();

    Device& m_device;
    Recipe m_recipe;
    bool m_fused;
    Kernels m_kernels;
    LostValues* m_lost = nullptr;
    TableStore m_tables;
    std::list<std::pair<int, Program>> m_programs; // Each with its channel.
    decltype(m_programs)::iterator m_latest;
    int m_channel = 0;
    std::size_t m_mostTableBytes = 0; // Of one program.
    bool m_keepsAll = false;
    bool m_waitsForCompiler = true;
    Compilations m_awaited;
    long m_timesForgotten = 0;
};

} // namespace slicewise
