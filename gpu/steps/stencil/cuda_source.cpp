#include "gpu/steps/stencil/cuda_source.h"

#include "gpu/steps/stencil/cuda_expression.h"

#include <cstring>

namespace slicewise {
namespace {

using Op = Stencil::Op;

// About how many instructions it takes, which is what a compilation's time goes by.
int weightOf(const Stencil& stencil)
{
    int weight = 0;
    for (const Stencil::Node& node : stencil.tree) {
        const bool isLong = node.op == Op::Exp || node.op == Op::Log || node.op == Op::Power;
        weight += isLong ? 50 : node.op == Op::Divide || node.op == Op::Sqrt ? 10 : 1;
    }
    return weight;
}

const char* typeText(PixelType type)
{
    constexpr std::array names{"unsigned char", "signed char", "unsigned short", "short",
                               "unsigned",      "int",         "float",          "double"};
    return names.at(static_cast<std::size_t>(type));
}

// The order and sizes of the fields are those of stencilArguments().
constexpr const char* jobText = R"(
struct Job {
    const char* in;
    char* out;
    unsigned long long inPitch, outPitch, inStride, outStride;
    int inWidth, inHeight, outWidth, firstRow, endRow, planes;
    int top, left; // What a valid border drops.
    Real parameters[parameterCount];
    struct { int dy, dx; } offsets[offsetCount];
};

__device__ Real square(Real value) { return value * value; }
__device__ Real narrowed(double value) { return value; }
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

constexpr const char* tileText = R"(
template <class T, int count>
struct alignas(sizeof(T) * count < 16 ? sizeof(T) * count : 16) Pack { T values[count]; };

// A thread makes a tile. Unrolled, it loads each pixel once, and its own columns as one pack.
template <int columns>
__device__ __forceinline__ void makeTile(const Job& job, int x, int y, int plane)
{
    const char* const source = job.in + job.inStride * plane;
    Pack<Real, columns> results[rows];
#pragma unroll
    for (int i = 0; i < rows * columns; ++i) {
        results[i / columns].values[i % columns] = expression(job, [&](int dy, int dx) {
            const int down = i / columns + dy + rimTop(job);
            const int right = i % columns + dx + rimLeft(job);
            const int row = inside(y + down, job.inHeight);
            const In* const pixels = (const In*)(source + job.inPitch * row);
            const bool isRowZero = hasZeroBorder && row != y + down;
            if (columns > 1 && right >= 0 && right < columns) {
                const auto pack = *(const Pack<In, columns>*)(pixels + x);
                return isRowZero ? Real(0) : Real(pack.values[right]);
            }
            const int column = inside(x / samples + right, job.inWidth);
            const Real pixel = pixels[column * samples + x % samples];
            return isRowZero || (hasZeroBorder && column != x / samples + right) ? Real(0) : pixel;
        });
    }
    char* const target = job.out + job.outStride * plane + sizeof(Real) * x;
#pragma unroll
    for (int i = 0; i < rows; ++i) {
        if (y + i < job.endRow)
            *(Pack<Real, columns>*)(target + job.outPitch * (y + i)) = results[i];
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
    text = std::string("using In = ") + typeText(stage.in.type)
           + ";\nusing Real = " + typeText(stage.out.type) + ";\n";
    text += constant("samples", stage.in.samples) + constant("rows", source.rowsPerThread);
    text += constant("parameterCount", atLeastOne(stencil.parameters.size()));
    text += constant("offsetCount", atLeastOne(offsetsToPass(stencil)));
    text += std::string("constexpr bool hasZeroBorder = ")
            + (op.border == Border::Zero ? "true;\n" : "false;\n");
    text += jobText + rimText(op);
    text += "\ntemplate <class Pixels>\n__device__ __forceinline__ Real expression(const Job& job, "
            "Pixels I)\n{\n    return "
            + cudaExpressionOf(stencil, stage.out.type == PixelType::Float64) + ";\n}\n";
    text += op.border == Border::Mirror ? mirrorText : clampText;
    text += tileText;
    text += source.quadKernel ? quadText : source.tableKernel ? tableText : "";
    return source;
}

std::vector<std::byte> stencilArguments(const StencilOp& op, const Batch& in, const Batch& out,
                                        int firstRow, int endRow)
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
    add(reinterpret_cast<std::uintptr_t>(in.first.data),
        reinterpret_cast<std::uintptr_t>(out.first.data));
    add(in.first.pitch, out.first.pitch, in.stride, out.stride);
    add(in.shape().width, in.shape().height, out.shape().width, firstRow, endRow, in.count,
        rim.above, rim.left);
    for (std::size_t i = 0; i < atLeastOne(stencil.parameters.size()); ++i) {
        const double value = stencil.parameters.empty() ? 0 : stencil.parameters[i].value;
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
