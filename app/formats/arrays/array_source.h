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
    // The store reads any box of a plane cheaply, and keeps what it must by itself, so no chunk.
    bool isTiled = false;
};

// A box within an array.
struct Slab {
    Extents start;
    Extents lengths;
};

class ArrayStore {
public:
    virtual ~ArrayStore() = default;
    // Writes the slab without gaps, in the array's order and type. Any thread may call this.
    virtual void read(const Slab& slab, std::byte* to) const = 0;
};

// The file serves only to name the array in errors.
NewSource openArray(const char* format, const FilePointer& file, const ArrayLayout& layout,
                    std::unique_ptr<ArrayStore> store);

// An array that lies in the file from this offset on. If it is cut off, its whole planes open.
NewSource openFileArray(const char* format, const FilePointer& file, std::uint64_t offset,
                        ArrayLayout layout);

// An array whose values, in C order, are those of these planes. The rest of their info is kept.
NewSource openPlanesAsArray(const FilePointer& file, SourcePointer planes, const ArrayAxes& axes);

std::uint64_t productOf(const Extents& lengths);

// The stride of each axis, in samples.
Extents stridesOf(const Extents& lengths, bool isColumnMajor);

// The axes along which planes are counted, from the fastest to the slowest.
std::vector<std::size_t> planeAxesOf(const ArrayLayout& layout);

} // namespace slicewise
