#include "gpu/steps/stencil/cuda_source.h"

#include "gpu/expression/cuda_types.h"
#include "gpu/steps/stencil/cuda_expression.h"

#include <cstring>

namespace slicewise {
namespace {

// The order and sizes of the fields are those of stencilArguments().
constexpr const char* jobText = R"(
struct Planes { char* data; unsigned long long pitch, stride; };

struct Job {
    Planes out, in[1 + arrayCount];
    int inWidth, inHeight, outWidth, firstRow, endRow, planes;
    int firstSlice, sliceStep;
    int top, left; // What a valid border drops.
    Real parameters[parameterCount];
    struct { int dy, dx; } offsets[offsetCount];
};
)";

constexpr const char* clampText = R"(
// No index can leave the plane.
__device__ int inside(int index, int size) { return min(max(index, 0), size - 1); }
)";

constexpr const char* mirrorText = R"(
// No index can leave the plane: c b a | a b c | c b a
__device__ int inside(int index, int size)
{
    const int folded = unsigned(index < 0 ? -1 - index : index) % unsigned(2 * size);
    return min(folded, 2 * size - 1 - folded);
}
)";

constexpr const char* readerText = R"(
template <class T, int count>
struct alignas(sizeof(T) * count < 16 ? sizeof(T) * count : 16) Pack { T values[count]; };

// The pixel at (down, right) from the corner (x, y) of a tile.
struct Place { int x, y, plane, down, right; };

// Reads the neighbours of a place in the input or an array. A tile's own columns come as one pack.
template <int source, class T, int ownSamples, int columns>
__device__ __forceinline__ auto reader(const Job& job, Place at)
{
    return [&job, at](int dy, int dx) {
        const Planes& planes = job.in[source];
        const int down = at.down + dy;
        const int right = at.right + dx;
        const int row = inside(at.y + down, job.inHeight);
        const T* const pixels = (const T*)(planes.data + planes.stride * at.plane + planes.pitch * row);
        const bool isRowZero = hasZeroBorder && row != at.y + down;
        if (columns > 1 && right >= 0 && right < columns) {
            const auto pack = *(const Pack<T, columns>*)(pixels + at.x);
            return isRowZero ? Real(0) : Real(pack.values[right]);
        }
        const int wanted = at.x / samples + right;
        const int column = inside(wanted, job.inWidth);
        const Real pixel = pixels[column * ownSamples + at.x % ownSamples];
        return isRowZero || (hasZeroBorder && column != wanted) ? Real(0) : pixel;
    };
}

template <int columns>
__device__ __forceinline__ Real expression(const Job& job, Place at)
{
    const Real row = at.y + at.down, col = at.x / samples + at.right;
    const Real slice = job.firstSlice + job.sliceStep * at.plane;
)";

constexpr const char* tileText = R"(
// A thread makes a tile. Unrolled, it loads each pixel once.
template <int columns>
__device__ __forceinline__ void makeTile(const Job& job, int x, int y, int plane)
{
    Pack<Real, columns> results[rows];
#pragma unroll
    for (int i = 0; i < rows * columns; ++i) {
        results[i / columns].values[i % columns] = expression<columns>(
            job, {x, y, plane, i / columns + rimTop(job), i % columns + rimLeft(job)});
    }
    char* const target = job.out.data + job.out.stride * plane + sizeof(Real) * x;
#pragma unroll
    for (int i = 0; i < rows; ++i) {
        if (y + i < job.endRow)
            *(Pack<Real, columns>*)(target + job.out.pitch * (y + i)) = results[i];
    }
}

template <int columns>
__device__ __forceinline__ void makeTiles(const Job& job, uint3 block, uint3 blocks)
{
    const int x = (block.x * blockDim.x + threadIdx.x) * columns;
    const int end = job.outWidth * samples;
#pragma unroll 1
    for (int plane = block.z; plane < job.planes; plane += blocks.z) {
#pragma unroll 1
        for (int y = job.firstRow + (block.y * blockDim.y + threadIdx.y) * rows; y < job.endRow;
             y += blocks.y * blockDim.y * rows) {
            if (x + columns <= end) {
                makeTile<columns>(job, x, y, plane);
            } else if constexpr (columns > 1) {
#pragma unroll 1
                for (int rest = x; rest < end; ++rest)
                    makeTile<1>(job, rest, y, plane);
            }
        }
    }
}

extern "C" __global__ void stencil(Job job) { makeTiles<1>(job, blockIdx, gridDim); }
)";

constexpr const char* quadText =
    R"(extern "C" __global__ void stencilQuads(Job job) { makeTiles<4>(job, blockIdx, gridDim); }
)";

// As runFromTable() in gpu/cuda/launcher.cuh.
constexpr const char* tableText = R"(
struct Entry { unsigned firstBlock; uint3 blocks; Job job; };

extern "C" __global__ void stencilFromTable(const Entry* __restrict__ table, int count)
{
    uint3 block = blockIdx;
    const bool isShared = count > 1;
    for (int half = count / 2; half > 0; count -= half, half = count / 2)
        table += table[half].firstBlock <= block.x ? half : 0;
    const Entry entry = *table;
    if (isShared) {
        const unsigned own = block.x - entry.firstBlock;
        const unsigned row = own / entry.blocks.x;
        block = {own % entry.blocks.x, row % entry.blocks.y, row / entry.blocks.y};
    }
    makeTiles<1>(entry.job, block, entry.blocks);
}
)";

std::size_t atLeastOne(std::size_t count)
{
    return std::max<std::size_t>(count, 1);
}

std::size_t offsetsToPass(const Stencil& stencil)
{
    return stencil.hasFixedOffsets() ? 0 : stencil.offsets.size();
}

std::string constant(const std::string& name, std::size_t value)
{
    return "constexpr int " + name + " = " + std::to_string(value) + ";\n";
}

std::string rimText(const StencilOp& op)
{
    const bool moves = op.border == Border::Valid && !op.stencil.hasFixedOffsets();
    return "__device__ int rimTop(const Job& job) { return "
           + (moves ? "job.top" : std::to_string(op.rim().above))
           + "; }\n__device__ int rimLeft(const Job& job) { return "
           + (moves ? "job.left" : std::to_string(op.rim().left)) + "; }\n";
}

std::string readerOf(const std::string& name, std::size_t source, const Shape& shape)
{
    return "    const auto " + name + " = reader<" + std::to_string(source) + ", "
           + cudaTypeOf(shape.type) + ", " + std::to_string(shape.samples)
           + ", columns>(job, at);\n";
}

} // namespace

StencilSource cudaSourceOf(const Stage& stage, Kernels kernels)
{
    const StencilOp& op = *stage.as<StencilOp>();
    const Stencil& stencil = op.stencil;
    const int weight = weightOf(stencil);
    StencilSource source;
    source.instructionsPerPixel = weight + 10 * static_cast<int>(stencil.offsets.size());
    source.rowsPerThread = weight <= 100 ? 4 : 1;
    if (kernels == Kernels::General)
        source.tableKernel = "stencilFromTable";
    else if (weight <= 100 && stencil.hasFixedOffsets() && stage.in.samples == 1)
        source.quadKernel = "stencilQuads";

    std::string& text = source.text;
    text = "using Real = " + cudaTypeOf(stage.out.type) + ";\n";
    text += constant("arrayCount", op.arrays.size());
    text += constant("samples", stage.in.samples) + constant("rows", source.rowsPerThread);
    text += constant("parameterCount", atLeastOne(stencil.parameters.size()));
    text += constant("offsetCount", atLeastOne(offsetsToPass(stencil)));
    text += std::string("constexpr bool hasZeroBorder = ")
            + (op.border == Border::Zero ? "true;\n" : "false;\n");
    text += jobText + std::string(stencilFunctionsText) + rimText(op);
    text += op.border == Border::Mirror ? mirrorText : clampText;
    text += readerText + readerOf("I", 0, stage.in);
    for (std::size_t i = 0; i < op.arrays.size(); ++i)
        text += readerOf("A" + std::to_string(i), i + 1, op.arrays[i].shape);
    text +=
        "    return " + cudaExpressionOf(stencil, stage.out.type == PixelType::Float64) + ";\n}\n";
    text += tileText;
    text += source.quadKernel ? quadText : source.tableKernel ? tableText : "";
    return source;
}

std::vector<std::byte> stencilArguments(const StencilOp& op, const Batch& in, const Batch& out,
                                        const Extras& extras, int firstRow, int endRow)
{
    std::vector<std::byte> bytes;
    bytes.reserve(256);
    const auto add = [&bytes](auto... values) {
        for (const auto value : {values...}) {
            bytes.resize(bytes.size() + sizeof(value));
            std::memcpy(bytes.data() + bytes.size() - sizeof(value), &value, sizeof(value));
        }
    };
    const Stencil& stencil = op.stencil;
    const Reach rim = op.rim();
    const auto addPlanes = [&add](const Batch& planes) {
        add(reinterpret_cast<std::size_t>(planes.first.data), planes.first.pitch, planes.stride);
    };
    addPlanes(out);
    addPlanes(in);
    for (const ArrayOperand& array : op.arrays)
        addPlanes(extras.array(array.index, in.count));
    add(in.shape().width, in.shape().height, out.shape().width, firstRow, endRow, in.count,
        extras.slice(0), in.count > 1 ? extras.slice(1) - extras.slice(0) : 0, rim.above, rim.left);
    for (std::size_t i = 0; i < atLeastOne(stencil.parameters.size()); ++i) {
        const double value =
            stencil.parameters.empty()
                ? 0
                : extras.parameter(stencil.parameters[i].name, stencil.parameters[i].value);
        if (out.shape().type == PixelType::Float64)
            add(value);
        else
            add(static_cast<float>(value));
    }
    if (offsetsToPass(stencil) == 0)
        add(0, 0);
    for (std::size_t i = 0; i < offsetsToPass(stencil); ++i)
        add(stencil.offsets[i].dy, stencil.offsets[i].dx);
    bytes.resize(roundUp(bytes.size(), sizeof(void*)));
    return bytes;
}

} // namespace slicewise
