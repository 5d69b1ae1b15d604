#include "gpu/cpu/cpu_kernel.h"
#include "gpu/cpu/threads.h"
#include "gpu/steps/resize/thin_resize.h"

#include "gpu/steps/fused/fused.h"
#include <utility>

namespace slicewise::cpu {
namespace {

// A line is the values along the axis that make one another: a column of elements, or one sample
// of a row. So many lines share the work of finding an output's weights.
constexpr int linesAtOnce = 64;

// A lone line has a version of its own, which keeps its sum in a register.
template <class T, int MostLines>
void resizeLines(const ResizeAxis& axis, const Plane& in, const Plane& out, int firstLine,
                 int wantedLines, int firstOutput, int endOutput)
{
    const int lines = MostLines == 1 ? 1 : wantedLines;
    const int samples = in.shape.samples;
    const auto startOf = [&](const Plane& plane, int line) {
        return axis.isVertical ? plane.row<T>(0) + line
                               : plane.row<T>(line / samples) + line % samples;
    };
    const std::size_t inStep = axis.isVertical ? in.pitch / sizeof(T) : samples;
    const std::size_t outStep = axis.isVertical ? out.pitch / sizeof(T) : samples;
    std::array<const T*, MostLines> from{};
    std::array<T*, MostLines> to{};
    std::array<double, MostLines> sums{};
    for (int i = 0; i < lines; ++i) {
        from[i] = startOf(in, firstLine + i);
        to[i] = startOf(out, firstLine + i);
        sums[i] = -0.0; // The one number that adds nothing, even to -0.
    }
    for (int output = firstOutput; output < endOutput; ++output) {
        const double weights =
            ResizeWindow(axis, output).forEachTap([&](int source, double weight) {
                for (int i = 0; i < lines; ++i)
                    sums[i] += weight * from[i][source * inStep];
            });
        for (int i = 0; i < lines; ++i)
            to[i][output * outStep] = convertPixel<T>(std::exchange(sums[i], -0.0) / weights);
    }
}

void resizeAlong(const ResizeAxis& axis, const Batch& in, const Batch& out)
{
    const Shape& shape = in.shape();
    const int lines = (axis.isVertical ? shape.width : shape.height) * shape.samples;
    const auto resize = visitType(shape.type, [lines](auto pixel) {
        using T = decltype(pixel);
        return lines == 1 ? &resizeLines<T, 1> : &resizeLines<T, linesAtOnce>;
    });
    // A task is one output of one group of lines.
    const long outputs = axis.outputSize;
    for (int plane = 0; plane < in.count; ++plane) {
        forEachRange(divideUp(lines, linesAtOnce) * outputs, [&](const TaskRange& range) {
            for (long group = range.begin / outputs; group * outputs < range.end; ++group) {
                const int first = static_cast<int>(group) * linesAtOnce;
                resize(axis, in[plane], out[plane], first, std::min(linesAtOnce, lines - first),
                       static_cast<int>(std::max(0L, range.begin - group * outputs)),
                       static_cast<int>(std::min(outputs, range.end - group * outputs)));
            }
        });
    }
}

class ThinResizeKernel final : public CpuKernel {
public:
    explicit ThinResizeKernel(const Stage& stage) : m_resize(stage) { }

    std::size_t scratchBytesPerPlane() const override { return m_resize.scratchBytesPerPlane(); }

    void run(const Batch& in, const Batch& out, std::byte* scratch,
             const Extras& /*extras*/) override
    {
        m_resize.forEachPass(in, out, scratch, resizeAlong);
    }

private:
    ThinResize m_resize;
};

} // namespace
} // namespace slicewise::cpu

namespace slicewise {

KernelPointer ResizeOp::cpuKernel(const Stage& stage, const Preparation& how)
{
    if (!ResizeTaps::areWorthMaking(stage))
        return std::make_unique<cpu::ThinResizeKernel>(stage);
    return RowChainOp::cpuKernel(stage, how);
}

} // namespace slicewise
