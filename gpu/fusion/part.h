#pragma once

#include "gpu/core/extras.h"
#include "gpu/core/stage.h"
#include "gpu/expression/cuda_types.h"
#include "gpu/expression/stencil.h"
#include "gpu/fusion/layout.h"

#include <cstring>
#include <functional>
#include <memory>
#include <string>
#include <vector>

namespace slicewise::fusion {

// The arguments of one launch, as its kernel's Job has them.
class JobBytes {
public:
    template <class T>
    void add(const T& value)
    {
        alignTo(alignof(T));
        m_bytes.resize(m_bytes.size() + sizeof(T));
        std::memcpy(m_bytes.data() + m_bytes.size() - sizeof(T), &value, sizeof(T));
    }

    // As the float or double in which such pixels are computed.
    void addReal(double value, PixelType type)
    {
        if (needsDouble(type))
            add(value);
        else
            add(static_cast<float>(value));
    }

    void alignTo(std::size_t multiple) { m_bytes.resize(roundUp(m_bytes.size(), multiple)); }
    std::byte* data() { return m_bytes.data(); }
    std::size_t size() const { return m_bytes.size(); }

private:
    std::vector<std::byte> m_bytes;
};

// What a link may need to know to write its arguments.
struct Launch {
    Batch in;
    Batch out;
    std::byte* scratch = nullptr;
    Extras extras;
    int columns = 0; // That a lane holds.
    Frame frame = {};
    int delay = 0; // How far all later links reach below.
};

using ArgumentWriter = std::function<void(JobBytes& job, const Launch& launch)>;

inline void writeNoArguments(JobBytes& job, const Launch& /*launch*/)
{
    job.add(NoArguments{});
}

// One struct of device code, which turns each row that it is given into another.
struct Link {
    // Such as "Smooth<float, 4>". It may use the constants columns, foldRows and isExact. Without a
    // type, the link only changes which pixels the links before it are asked for.
    std::string type;
    Shape in;
    Reach halo = {};
    ArgumentWriter writeArguments = writeNoArguments;
    Border border = Border::Zero; // What it reads above and below its plane.
    bool readsRow = false;        // Its result depends on which row it makes.
    int firstColumn = 0;          // Of the input, under the output's first.
    int firstRow = 0;
    bool reversesColumns = false;
    bool reversesRows = false;
};

// A part that reads the planes in its own way, and so can only begin a chain.
struct Source {
    // For a strip of so many output columns.
    struct Cost {
        std::size_t sharedBytes = 0;
        double instructionsPerRow = 0; // Beside the part's own for each pixel.
    };

    // Each is told how many columns a lane holds.
    std::function<std::string(int columns)> type;
    std::function<Cost(int columns, int strip)> costOf;
    std::function<ArgumentWriter(TableStore& tables)> uploadTables;
    bool prefersNarrowLanes = false;
    int onlyColumns = 0; // If it works with no other number in a lane.
    Reach halo = {};     // Columns of its output at the ends of a warp that come out wrong.
};

// A pass over the whole plane that a part needs first. Its results go to scratch memory.
struct Survey {
    std::size_t sharedLinks = 0; // So many of the part's links lead up to its end.
    Link end;
    int rowMultiple = 1; // Of a tile's height.
    std::size_t scratchBytesPerPlane = 0;
};

// What one stage gives to a generated kernel.
struct Part {
    std::string header; // With the device code of its links.
    std::vector<Link> links;
    int registers = 0;    // That it keeps from row to row, for each column.
    int instructions = 0; // For each pixel, roughly.

    std::string definitions = {}; // Generated code that its links' types refer to.
    std::optional<Source> source = {};
    std::optional<Survey> survey = {};
    bool folds = false;        // Its one link ends the chain, in a running total.
    bool mayBeInexact = false; // It may ask for a tile to be walked again with isExact.
    bool countsPixels = false; // It must see every pixel of its input.
    bool readsSlice = false;
    bool dependsOnSize = false; // For smaller planes there might be no such part.
    bool isWorthItAlone = true; // Otherwise its own kernel is at least as fast.

    // Tame values are multiples of 2^-48 below 2^16. The square of a difference then fits a float.
    bool givesTameValues = false;
    // Quicker parts, which take its place if the one before gives such values, or if every lane's
    // first column is a multiple of the columns in a lane.
    std::shared_ptr<const Part> forTameValues = {};
    std::shared_ptr<const Part> forAlignedColumns = {};
};

// "Name<first, second>"
std::string instanceOf(const std::string& name, const std::vector<std::string>& arguments);

inline std::string cudaRealFor(PixelType type)
{
    return cudaTypeOf(realTypeFor(type));
}

inline int registersForReal(PixelType type)
{
    return needsDouble(type) ? 2 : 1;
}

inline std::string cudaBool(bool value)
{
    return value ? "true" : "false";
}

// How a part that reads a neighbourhood meets its border.
struct Window {
    // Nothing if the plane is too small for a mirror of that reach.
    static std::optional<Window> of(Reach reach, Border border, const Shape& in);

    Reach reach; // Round the pixel that is made.
    Reach halo;  // The same, but for a valid border, whose window starts at that pixel.
    Border border;

    std::string rule() const; // The border, in C++.
};

// The planes for lanes that each hold so many pixels, the first at a multiple of that or not.
Planes planesOf(const Batch& batch, int columns, bool startsAtMultiple);

} // namespace slicewise::fusion
