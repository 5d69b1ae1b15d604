#pragma once

#include "gpu/fusion/part.h"

namespace slicewise::fusion {

// One kernel of a chain: its links from the source to the end, and how it walks over the planes.
class Pass {
public:
    struct Design {
        int columns = 4;
        int bandRows = 1;
        int foldRows = 0;    // Of a tile, if the pass ends in a running total.
        int rowMultiple = 1; // Of a tile's height.
        int instructions = 0;
        bool mayBeInexact = false;
    };

    // The last link is the end, and its input is what the pass makes. Nothing if one link would
    // have to walk up where another walks down, or if the halo would leave too few lanes.
    static std::optional<Pass> of(std::vector<Link> links, const Design& design,
                                  const std::optional<Source>& source);

    // The definition of its kernel, for at least so many warps on a multiprocessor.
    std::string text(const std::string& kernel, int leastWarps) const;

    const Shape& shape() const { return m_links.back().in; }
    int strips() const;
    int rowsInTile(int planes) const;
    bool folds() const { return m_design.foldRows > 0; }
    std::size_t sharedBytes() const { return m_sharedBytes; }
    double instructionsPerRow() const { return m_instructionsPerRow; } // Of all threads.

    void setSourceArguments(ArgumentWriter writer)
    {
        m_links[0].writeArguments = std::move(writer);
    }

    // For the tiles from one row up to another.
    JobBytes jobFor(Launch launch, int firstRow, int endRow, int rowsInTile) const;

private:
    Pass() = default;

    void chooseLanes(int haloLeft, int haloRight, const std::optional<Source>& source);
    bool placeLinks(bool walksUp);
    void findWhoRepeatsRows();
    void findInnerSteps();

    std::vector<Link> m_links;
    std::vector<Frame> m_frames; // These three are by link.
    std::vector<int> m_delays;
    std::vector<bool> m_repeatsRows;
    Design m_design;
    Tiling m_tiling = {};
    std::size_t m_sharedBytes = 0;
    double m_instructionsPerRow = 0;
};

} // namespace slicewise::fusion
