#include "tests/gpu/fusion/emulated_device.h"

#include "gpu/backends/backends.h"
#include "gpu/cpu/cpu_kernel.h"
#include "gpu/fusion/chain.h"
#include "gpu/steps/edges/edges.h"
#include "tests/support/choosy_device.h"
#include "tests/support/environment.h"

#include <QLibrary>
#include <QProcess>
#include <QTemporaryDir>
#include <map>

namespace slicewise::test {
namespace {

struct Grid {
    unsigned x, y, z;
};

using Entry = void (*)(bool isSurvey, Grid grid, void* shared, const void* job,
                       std::size_t jobBytes);

// Wide accesses that are not aligned, and indices beyond an array, stop the test.
Entry compileForHost(const fusion::Chain& chain)
{
    static const QTemporaryDir folder;
    static std::map<std::string, Entry> compiled;
    Entry& entry = compiled[chain.text()];
    if (entry)
        return entry;
    const QString library = folder.filePath(QString::number(compiled.size()) + ".so");
    const QString sources = SOURCES;
    const QString emulator = sources + "/tests/gpu/fusion/emulator";
    QProcess compiler;
    compiler.setProcessChannelMode(QProcess::ForwardedChannels);
    compiler.start(
        HOST_COMPILER,
        {"-xc++", "-std=c++17", "-w", "-shared", "-fPIC", "-fvisibility=hidden",
         "-ffp-contract=off", "-D__CUDACC_RTC__", "-I" + emulator, "-I" + sources, "-include",
         emulator + "/warp.cuh",
         isSanitized ? "-fsanitize=address,alignment,bounds" : "-fsanitize=alignment,bounds",
         "-fsanitize-undefined-trap-on-error", "-o", library, "-"});
    compiler.write(chain.text().c_str());
    compiler.write("extern \"C\" __attribute__((visibility(\"default\"))) void enter(bool "
                   "isSurvey, Index grid, "
                   "void* shared, const void* job, std::size_t bytes) {");
    if (chain.hasSurvey())
        compiler.write(
            "if (isSurvey) emulator::launch(surveyPass::survey, grid, shared, job, bytes); else ");
    compiler.write("emulator::launch(fusedPass::fused, grid, shared, job, bytes); }");
    compiler.closeWriteChannel();
    compiler.waitForFinished(-1);
    entry = reinterpret_cast<Entry>(QLibrary::resolve(library, "enter"));
    if (!entry)
        throw std::logic_error("This does not compile for the host:\n" + chain.text());
    return entry;
}

void makeLimits(const Stage& edges, int planes, std::byte* scratch)
{
    const SquareCells cells = cellsOf(edges.out);
    for (int plane = 0; plane < planes; ++plane) {
        SquareSum total;
        for (const SquareSum& cell : std::span(
                 reinterpret_cast<SquareSum*>(scratch) + cells.count() * plane, cells.count()))
            total = {total.sum + cell.sum, total.count + cell.count};
        cells.limitsIn(scratch, planes)[plane] =
            (needsDouble(edges.in.type) ? automaticLimit<double>
                                        : automaticLimit<float>)(total.sum, total.count);
    }
}

class EmulatedKernel final : public cpu::CpuKernel {
public:
    EmulatedKernel(fusion::Chain chain, Emulation& emulation)
        : m_chain(std::move(chain)), m_entry(compileForHost(m_chain)), m_emulation(emulation)
    {
    }

    std::size_t scratchBytesPerPlane() const override { return m_chain.scratchBytesPerPlane(); }

    void run(const Batch& in, const Batch& out, std::byte* scratch, const Extras& extras) override
    {
        const auto start = [this](fusion::Chain::Start& each) {
            std::vector<std::byte> shared(each.sharedBytes, std::byte(0xFF));
            m_entry(each.isSurvey,
                    {unsigned(each.strips), unsigned(each.tileRows), unsigned(each.planes)},
                    shared.data(), each.job.data(), each.job.size());
            ++m_emulation.launches;
        };
        const auto sumUp = [=](const Stage& edges, int planes) {
            makeLimits(edges, planes, scratch);
        };
        m_chain.run({in, out, scratch, extras}, m_emulation.budget, {start, sumUp});
    }

private:
    fusion::Chain m_chain;
    Entry m_entry;
    Emulation& m_emulation;
};

} // namespace

std::unique_ptr<Device> openEmulatedDevice(Emulation& emulation)
{
    const auto choose = [&emulation](Device& cpu, const Stage& stage,
                                     const Preparation& how) -> KernelPointer {
        if (!stage.as<GeneratedOp>())
            return stage.parts.empty() ? cpu.prepare(stage, how) : nullptr;
        auto chain =
            how.kernels == Kernels::Fastest ? fusion::Chain::of(stage.parts, how) : std::nullopt;
        if (!chain)
            return nullptr;
        chain->uploadTables(*how.tables);
        return std::make_unique<EmulatedKernel>(std::move(*chain), emulation);
    };
    return std::make_unique<ChoosyDevice>(openDevice(Backend::Cpu).device, choose);
}

} // namespace slicewise::test
