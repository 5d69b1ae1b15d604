#include "app/formats/arrays/array_axes.h"
#include "app/formats/common/zlib_stream.h"
#include "app/formats/hdf5/hdf5_format.h"
#include "app/formats/mat/mat_format.h"
#include "app/formats/mat/mat_frame.h"
#include "app/formats/mat/mat_names.h"

#include <QString>
#include <fmt/core.h>

#include <algorithm>
#include <future>
#include <numeric>

namespace slicewise {
namespace {

using Variable = std::unique_ptr<matvar_t, void (*)(matvar_t*)>;

// The way from a variable to an array in it: the places of fields and cells.
using Route = std::vector<std::size_t>;

Extents lengthsOf(const matvar_t& array)
{
    return array.dims ? Extents(array.dims, array.dims + array.rank) : Extents();
}

double countOf(const matvar_t& array)
{
    const Extents lengths = lengthsOf(array);
    return std::accumulate(lengths.begin(), lengths.end(), 1.0, std::multiplies());
}

const MatClass* classOf(const matvar_t& array)
{
    const auto* found = std::ranges::find(matClasses, array.class_type, &MatClass::number);
    return found == matClasses.end() ? nullptr : found;
}

StoredType storedTypeIn(const matvar_t& array)
{
    if (array.class_type == MAT_C_UINT64 || array.class_type == MAT_C_INT64)
        return {array.class_type == MAT_C_INT64 ? StoredType::Kind::Signed
                                                : StoredType::Kind::Unsigned,
                64};
    return storedTypeOf(static_cast<PixelType>(classOf(array) - matClasses.data()));
}

std::span<matvar_t*> partsOf(matvar_t& whole)
{
    if (!whole.data || (whole.class_type != MAT_C_STRUCT && whole.class_type != MAT_C_CELL))
        return {};
    return {static_cast<matvar_t**>(whole.data), whole.nbytes / sizeof(matvar_t*)};
}

// As MATLAB writes it: ".field", "(2).field" or "{2}".
std::string partName(matvar_t& whole, std::size_t place)
{
    if (whole.class_type == MAT_C_CELL)
        return fmt::format("{{{}}}", place + 1);
    const std::size_t fields = Mat_VarGetNumberOfFields(&whole);
    return (countOf(whole) > 1 ? fmt::format("({}).", place / fields + 1) : ".")
           + Mat_VarGetStructFieldnames(&whole)[place % fields];
}

// The bytes of a variable in a version 5 file.
struct Element {
    std::uint64_t offset;
    std::uint64_t bytes;
    bool isCompressed;
};

// Fails if a variable is cut off, since matio would read its missing part as zeros.
std::vector<Element> elementsOf(const InputFile& file)
{
    constexpr std::uint64_t headerBytes = 128;
    constexpr std::uint64_t tagBytes = 8;
    const bool isBigEndian = file.text(0, headerBytes).ends_with("MI");
    std::vector<Element> elements;
    for (std::uint64_t at = headerBytes; at + tagBytes <= file.size();) {
        const std::string tag = file.text(at, tagBytes);
        elements.push_back({at + tagBytes, numberAt<std::uint32_t>(tag, 4, isBigEndian),
                            numberAt<std::uint32_t>(tag, 0, isBigEndian) == MAT_T_COMPRESSED});
        at += tagBytes + elements.back().bytes;
        if (at > file.size())
            file.fail("the file is cut off");
    }
    return elements;
}

class MatFile final : public ArrayStore {
public:
    explicit MatFile(const Opening& opening)
        : m_file(opening.file), m_mat(Mat_Open(m_file->path().c_str(), MAT_ACC_RDONLY), Mat_Close)
    {
        if (!m_mat)
            m_file->fail("the MAT file is damaged or cut off");
        std::size_t number = 0;
        for (matvar_t* next = nullptr; (next = Mat_VarReadNextInfo(m_mat.get())); ++number) {
            const Variable variable(next, Mat_VarFree);
            if (next->name && *next->name)
                list(*next, next->name, {next->name, number, {}});
        }
        if (m_arrays.empty())
            m_file->fail("it holds no array of numbers, or is damaged or cut off");
    }

    const std::vector<ListedArray>& arrays() const { return m_arrays; }

    // Makes this array the one to read. Returns its type, and what is best read together.
    ArrayLayout select(std::size_t index)
    {
        m_place = m_places[index];
        m_variable.reset(Mat_VarReadInfo(m_mat.get(), m_place.variable.c_str()));
        const matvar_t& array = *arrayIn(m_variable);
        ArrayLayout layout{{lengthsOf(array)}, storedTypeIn(array), true, true};
        m_sampleBytes = layout.type.bits / 8;
        if (Mat_GetVersion(m_mat.get()) == MAT_FT_MAT73) {
            // The array's chunks run across planes, and matio does not tell how far.
            constexpr double blockBytes = 64 << 20;
            layout.chunk.assign(array.rank, 1);
            const double planeBytes = double(array.dims[0]) * array.dims[1] * m_sampleBytes;
            layout.chunk[std::min(2, array.rank - 1)] =
                std::uint64_t(std::max(1.0, blockBytes / planeBytes));
            return layout;
        }
        const bool isCompressed = m_variable->compression != MAT_COMPRESSION_NONE;
        m_file->requireRoomFor(countOf(array), isCompressed ? bestDeflateRatio : 1);
        // Every slab of a compressed variable would be inflated from its start.
        m_readsWhole = isCompressed || !m_place.route.empty();
        return layout;
    }

    bool readsWhole() const { return m_readsWhole; }

    std::string text(const std::string& name) const
    {
        const Variable found = readSmall(name);
        if (!found || found->class_type != MAT_C_CHAR)
            return {};
        if (found->data_size == 1)
            return {static_cast<const char*>(found->data), found->nbytes};
        return QString::fromUtf16(static_cast<const char16_t*>(found->data),
                                  static_cast<qsizetype>(found->nbytes / 2))
            .toStdString();
    }

    Calibration calibration(const std::string& name) const
    {
        const Variable sizes = readSmall(name + matVoxelEnding);
        if (!sizes || sizes->class_type != MAT_C_DOUBLE || sizes->isComplex || countOf(*sizes) != 4)
            return {};
        const auto* size = static_cast<const double*>(sizes->data);
        return {size[0], size[1], size[2], text(name + matUnitEnding), size[3]};
    }

    void read(const Slab& slab, std::byte* to) const override
    {
        if (Mat_GetVersion(m_mat.get()) == MAT_FT_MAT73) {
            std::vector<int> start(slab.start.begin(), slab.start.end());
            std::vector<int> lengths(slab.lengths.begin(), slab.lengths.end());
            std::vector<int> steps(start.size(), 1);
            return require(Mat_VarReadData(m_mat.get(), arrayIn(m_variable), to, start.data(),
                                           steps.data(), lengths.data())
                           == 0);
        }
        // In version 5, matio's slabs of four or more axes come from the wrong place.
        const Extents strides = stridesOf(lengthsOf(*arrayIn(m_variable)), true);
        std::uint64_t first = 0;
        std::uint64_t span = 1;
        std::uint64_t count = 1;
        for (std::size_t axis = 0; axis < strides.size(); ++axis) {
            first += slab.start[axis] * strides[axis];
            span += (slab.lengths[axis] - 1) * strides[axis];
            count *= slab.lengths[axis];
        }
        if (!m_readsWhole && span == count && first + count <= std::numeric_limits<int>::max())
            return require(
                Mat_VarReadDataLinear(m_mat.get(), m_variable.get(), to, int(first), 1, int(count))
                == 0);
        if (!m_whole)
            m_whole = readWhole();
        const matvar_t& array = *arrayIn(m_whole);
        require(array.data && double(array.nbytes) == countOf(array) * double(m_sampleBytes));
        copyBox(static_cast<const std::byte*>(array.data), slab, strides, strides.size() - 1, to);
    }

private:
    struct Place {
        std::string variable;
        std::size_t number = 0; // Among the file's variables.
        Route route;
    };

    void list(matvar_t& array, const std::string& name, const Place& place)
    {
        const std::span parts = partsOf(array);
        for (std::size_t i = 0; i < parts.size(); ++i) {
            Place inner = place;
            inner.route.push_back(i);
            if (parts[i])
                list(*parts[i], name + partName(array, i), inner);
        }
        const bool isSparse = array.class_type == MAT_C_SPARSE;
        if ((!classOf(array) && !isSparse) || array.rank < 2 || countOf(array) == 0)
            return;
        const char* type = isSparse ? "sparse" : array.isLogical ? "logical" : classOf(array)->name;
        m_arrays.push_back({name, lengthsOf(array), array.isComplex ? "complex" : type,
                            array.isComplex ? "holds complex numbers"
                            : isSparse      ? "is a sparse matrix"
                                            : ""});
        m_places.push_back(place);
    }

    matvar_t* arrayIn(const Variable& variable) const
    {
        matvar_t* array = variable.get();
        for (const std::size_t place : m_place.route)
            array = array && place < partsOf(*array).size() ? partsOf(*array)[place] : nullptr;
        require(array != nullptr);
        return array;
    }

    // Some versions of MATLAB leave a stream unfinished, so only a wrong one counts.
    Variable readWhole() const
    {
        const Element element = elementsOf(*m_file).at(m_place.number);
        auto isDamaged = std::async(std::launch::async | std::launch::deferred, [&] {
            return element.isCompressed
                   && checkZlibStream(*m_file, element.offset, element.bytes)
                          == StreamState::Damaged;
        });
        Variable whole(Mat_VarRead(m_mat.get(), m_place.variable.c_str()), Mat_VarFree);
        require(!isDamaged.get());
        return whole;
    }

    Variable readSmall(const std::string& name) const
    {
        Variable found(Mat_VarReadInfo(m_mat.get(), name.c_str()), Mat_VarFree);
        if (constexpr double most = 4096; !found || countOf(*found) > most
                                          || Mat_VarReadDataAll(m_mat.get(), found.get()) != 0
                                          || !found->data)
            found.reset();
        return found;
    }

    void copyBox(const std::byte* from, const Slab& slab, const Extents& strides, std::size_t axis,
                 std::byte*& to) const
    {
        const std::size_t step = strides[axis] * m_sampleBytes;
        from += slab.start[axis] * step;
        if (axis == 0)
            to = std::copy_n(from, slab.lengths[0] * step, to);
        for (std::uint64_t i = 0; axis > 0 && i < slab.lengths[axis]; ++i)
            copyBox(from + i * step, slab, strides, axis - 1, to);
    }

    void require(bool hasRead) const
    {
        if (!hasRead)
            m_file->fail("its data is damaged or cut off");
    }

    FilePointer m_file;
    std::unique_ptr<mat_t, int (*)(mat_t*)> m_mat;
    std::vector<ListedArray> m_arrays;
    std::vector<Place> m_places;
    Place m_place;
    Variable m_variable{nullptr, Mat_VarFree};
    mutable Variable m_whole{nullptr, Mat_VarFree};
    std::size_t m_sampleBytes = 1;
    bool m_readsWhole = false;
};

// The version that a file of version 5 or later states, or 0.
int matVersionOf(std::string_view start)
{
    constexpr std::size_t versionAt = 124;
    if (start.size() < versionAt + 4)
        return 0;
    const std::string_view order = start.substr(versionAt + 2, 2);
    return order == "IM" || order == "MI" ? numberAt<std::uint16_t>(start, versionAt, order == "MI")
                                          : 0;
}

Match recogniseMat(const Opening& opening)
{
    const int version = matVersionOf(opening.start);
    return matchIf(version == MAT_FT_MAT5 || version == MAT_FT_MAT73);
}

NewSource openMat(const Opening& opening)
{
    if (matVersionOf(opening.start) == MAT_FT_MAT5)
        elementsOf(*opening.file); // Only to refuse a file that is cut off.
    if (NewSource source = openForeignMat(opening))
        return source;
    auto file = std::make_unique<MatFile>(opening);
    std::vector<Choice> choices;
    const std::size_t chosen = chooseArray(file->arrays(), opening, choices);
    const std::string name = choices[chosen].name;
    ArrayLayout layout = file->select(chosen);
    layout.axes = nameAxes(layout.axes.lengths, Convention::Matlab, opening,
                           file->text(name + matAxesEnding));
    const Calibration calibration = file->calibration(name);
    const std::optional<OutputRecord> record = parseRecord(file->text(name + matRecordEnding));
    const bool readsWhole = file->readsWhole();

    NewSource source = openArray("mat", opening.file, layout, std::move(file));
    StackInfo& info = source->info();
    info.isSerial = info.isSerial || readsWhole || !layout.axes.letters.starts_with("yx");
    info.calibration = calibration;
    info.record = record;
    info.choices = choices;
    info.chosen = name;
    return withAxes(source, layout.axes, opening);
}

// Version 4 has no mark, only its first variable's type, rows, columns, complexity and name.
Match recogniseMatVersion4(const Opening& opening)
{
    constexpr std::uint32_t nameAt = 20;
    constexpr std::uint32_t longestName = 64;
    for (const bool isBigEndian : {false, true}) {
        const auto number = [&](int i) {
            return numberAt<std::uint32_t>(opening.start, 4 * i, isBigEndian);
        };
        const std::uint32_t type = number(0) - (isBigEndian ? 1000 : 0);
        if (type <= 52 && type % 10 <= 2 && number(1) > 0 && number(2) > 0 && number(3) <= 1
            && number(4) > 1 && number(4) <= longestName
            && opening.start.find('\0', nameAt) == nameAt + number(4) - 1
            && QChar::isLetter(static_cast<unsigned char>(opening.start[nameAt])))
            return Match::Yes;
    }
    return Match::No;
}

NewSource refuseMatVersion4(const Opening& opening)
{
    opening.file->fail("it is a MAT file of version 4, which is not supported. Save it with -v7");
}

} // namespace

Format matFormat()
{
    return {.name = "mat",
            .title = "MATLAB",
            .endings = {".mat"},
            .mimeType = "application/x-matlab-data",
            .recognise = recogniseMat,
            .read = openMat,
            .fragileLibrary = "matio",
            .writers = {matWriter()},
            .writerHelper = makeMatFrame};
}

Format matVersion4Format()
{
    return {.name = "mat4",
            .turn = Turn::Last,
            .recognise = recogniseMatVersion4,
            .read = refuseMatVersion4};
}

} // namespace slicewise
