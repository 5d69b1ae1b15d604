#include "gpu/cpu/cpu_kernel.h"
#include "gpu/cpu/threads.h"

#include "gpu/analysis/operations.h"
#include <algorithm>
#include <vector>

namespace slicewise::cpu {
namespace {

template <class Visit>
void forEachValue(const Plane& plane, int y, SampleRange samples, Visit visit)
{
    visitType(plane.shape.type, [&](auto pixel) {
        const auto* row = plane.row<decltype(pixel)>(y) + samples.first;
        const int stride = plane.shape.samples;
        for (int sample = 0; sample < samples.count; ++sample) {
            for (int x = 0, end = plane.shape.rowElements(); x < end; x += stride)
                visit(static_cast<double>(row[x + sample]));
        }
    });
}

void analyse(const TallyOp& op, const Plane& in, const Plane& out)
{
    forEachTask(out.shape.height, [&](int part, int /*thread*/) {
        Tally tally;
        for (int y = part; y < in.shape.height; y += out.shape.height)
            forEachValue(in, y, op.samples, [&](double value) { tally.add(value); });
        *out.row<Tally>(part) = tally;
    });
}

void analyse(const HistogramOp& op, const Plane& in, const Plane& out)
{
    const Bins bins = op.bins;
    std::vector<std::vector<std::size_t>> counts(threadCount());
    forEachTask(in.shape.height, [&](int y, int thread) {
        counts[thread].resize(out.shape.width);
        forEachValue(in, y, op.samples, [own = counts[thread].data(), bins](double value) {
            if (std::isfinite(value))
                ++own[bins.slotOf(value)];
        });
    });
    auto* total = out.row<double>(0);
    std::fill_n(total, out.shape.width, 0);
    for (const auto& own : counts)
        std::transform(own.begin(), own.end(), total, total, std::plus());
}

void analyse(const DifferenceOp& op, const Plane& in, const Plane& out)
{
    const auto flat = [](Plane plane) {
        plane.shape = {plane.shape.rowElements(), plane.shape.height, 1, plane.shape.type};
        return plane;
    };
    forEachTask(in.shape.height, [&](int y, int /*thread*/) {
        std::vector<double> row(in.shape.rowElements());
        forEachValue(flat(in), y, {},
                     [next = row.data()](double value) mutable { *next++ = value; });
        forEachValue(flat(op.other), y, {},
                     [next = row.data()](double value) mutable { *next++ -= value; });
        if (out.shape.type == PixelType::Float64)
            std::ranges::copy(row, out.row<double>(y));
        else
            std::ranges::copy(row, out.row<float>(y));
    });
}

void analyse(const InterleaveOp& op, const Plane& in, const Plane& out)
{
    forEachTask(in.shape.height, [&](int y, int /*thread*/) {
        visitType(in.shape.type, [&](auto pixel) {
            using T = decltype(pixel);
            for (int x = 0; x < in.shape.width; ++x)
                out.row<T>(y)[x * out.shape.samples + op.sample] = in.row<T>(y)[x];
        });
    });
}

void analyse(const LineOp& op, const Plane& in, const Plane& out)
{
    for (int x = 0; x < out.shape.rowElements(); ++x)
        out.row<double>(0)[x] = op.points.valueAt(in, x / in.shape.samples, x % in.shape.samples);
}

template <class Op>
KernelPointer analysisKernel(const Stage& stage)
{
    return kernelFrom([op = *stage.as<Op>()](const Batch& in, const Batch& out) {
        for (int plane = 0; plane < in.count; ++plane)
            analyse(op, in[plane], out[plane]);
    });
}

} // namespace
} // namespace slicewise::cpu

namespace slicewise {

KernelPointer TallyOp::cpuKernel(const Stage& stage, const Preparation& /*how*/)
{
    return cpu::analysisKernel<TallyOp>(stage);
}

KernelPointer HistogramOp::cpuKernel(const Stage& stage, const Preparation& /*how*/)
{
    return cpu::analysisKernel<HistogramOp>(stage);
}

KernelPointer DifferenceOp::cpuKernel(const Stage& stage, const Preparation& /*how*/)
{
    return cpu::analysisKernel<DifferenceOp>(stage);
}

KernelPointer InterleaveOp::cpuKernel(const Stage& stage, const Preparation& /*how*/)
{
    return cpu::analysisKernel<InterleaveOp>(stage);
}

KernelPointer LineOp::cpuKernel(const Stage& stage, const Preparation& /*how*/)
{
    return cpu::analysisKernel<LineOp>(stage);
}

} // namespace slicewise
