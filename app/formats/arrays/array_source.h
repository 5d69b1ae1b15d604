#pragma once

#include "app/io/convert.h"
#include "app/io/input_file.h"
#include "app/io/plane_source.h"
#include "app/io/stored_type.h"

namespace slicewise {

using Extents = std::vector<std::uint64_t>;

// An array of any number of axes, and how it becomes planes.
struct ArrayLayout {
    ArrayAxes axes;
    StoredType type;
    bool isColumnMajor = false;   // In storage, the first axis runs fastest.
    bool countsFromFirst = false; // Of several axes with one letter, so does the first.
    Rescale rescale = {};
    Extents chunk = {}; // What the store reads together anyway, by axis.
};

// A box within an array.
struct Slab {
    Extents start;
    Extents lengths;

    bool operator==(const Slab&) const = default;
};

class ArrayStore {
public:
    virtual ~ArrayStore() = default;
    // Without gaps, in the array's own order and type. Any thread may call this.
    virtual void read(const Slab& slab, std::byte* to) const = 0;
};

// The file only names it in errors.
NewSource openArray(const char* format, const FilePointer& file, const ArrayLayout& layout,
                    std::unique_ptr<ArrayStore> store);

// One that lies in the file from this offset on. If it is cut off, its whole planes open.
NewSource openFileArray(const char* format, const FilePointer& file, std::uint64_t offset,
                        ArrayLayout layout);

// One whose values, in C order, are those of these planes. It keeps what else their info says.
NewSource openPlanesAsArray(const FilePointer& file, SourcePointer planes, const ArrayAxes& axes);

// In samples, by axis.
Extents stridesOf(const Extents& lengths, bool isColumnMajor);

// From the fastest to the slowest, in the order in which planes are counted.
std::vector<std::size_t> planeAxesOf(const ArrayLayout& layout);

} // namespace slicewise
