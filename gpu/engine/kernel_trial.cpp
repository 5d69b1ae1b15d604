#include "gpu/engine/kernel_trial.h"

#include "gpu/core/error.h"
#include "gpu/core/trial.h"
#include "gpu/engine/guarded_plane.h"
#include "gpu/engine/launch_walk.h"

#include <cstring>

namespace slicewise {
namespace {

std::string placeText(long row, long column)
{
    return "row " + std::to_string(row) + ", column " + std::to_string(column);
}

// Some of a plane's pixels.
struct PixelSet {
    long count = 0;
    int firstColumn = 0;
    int firstRow = 0;
    int lastRow = 0;
    int left = maxSide;
    int right = 0;

    void add(int row, int column)
    {
        if (count++ == 0) {
            firstRow = row;
            firstColumn = column;
        }
        lastRow = row;
        left = std::min(left, column);
        right = std::max(right, column);
    }

    std::string text() const
    {
        const std::string first = placeText(firstRow, firstColumn);
        if (count == 1)
            return "the pixel at " + first;
        return std::to_string(count) + " pixels within rows " + std::to_string(firstRow) + " to "
               + std::to_string(lastRow) + " and columns " + std::to_string(left) + " to "
               + std::to_string(right) + ", the first at " + first;
    }
};

// The kernel runs twice, with other bytes round its planes and in its output. What it has not
// written then differs, and so does whatever it has made from such bytes.
class TrialRun {
public:
    TrialRun(Device& device, Queue& queue, LaunchWalk& walk, const LaunchWalk::Stop& stop,
             Trial& trial)
        : m_queue(queue),
          m_stop(stop),
          m_trial(trial),
          m_in(walk.makeBuffer(), stop.in.shape(), mostGuardBytes(device)),
          m_out(walk.makeBuffer(), stop.out.shape(), mostGuardBytes(device)),
          m_note(walk.makeBuffer())
    {
    }

    void run()
    {
        runOnce(patterns[0], patterns[1]);
        const HostStack first(m_stop.out.shape(), 1);
        for (int y = 0; y < first.shape().height; ++y)
            std::memcpy(first[0].row(y), m_out.fetched().row(y), first.shape().rowBytes());
        runOnce(patterns[1], patterns[0]);
        compare(first[0], m_out.fetched());
        m_trial.pass();
    }

private:
    // As floating-point numbers, one is NaN and the other is large.
    static constexpr std::array patterns{std::byte{0xFF}, std::byte{0x5A}};

    static std::size_t mostGuardBytes(const Device& device)
    {
        return std::min<std::size_t>(device.freeBytes() / 8, 128 << 20);
    }

    // The two differ, or a pixel that is copied from outside the input would look untouched.
    void runOnce(std::byte inOutput, std::byte roundInput)
    {
        m_in.fill(roundInput, m_queue);
        m_out.fill(inOutput, m_queue);
        m_queue.copy(m_stop.in, m_in.plane());

        StrayIndex stray;
        const Shape bytes{sizeof(stray), 1};
        const Batch onHost{{reinterpret_cast<std::byte*>(&stray), bytes, sizeof(stray)}};
        const Batch note = m_note.reserve(bytes, 1, Layout::Packed);
        m_queue.copy(onHost, note);
        try {
            m_queue.launch(m_trial.checkedKernel(), m_in.plane(), m_out.plane(), note.first.data,
                           m_stop.extras);
            m_queue.wait();
        } catch (const DeviceLost& error) {
            throw DeviceLost(
                subject() + " has crashed, most likely through a pointer far outside its planes. "
                + error.what());
        }
        m_queue.copy(note, onHost);
        m_out.fetch(m_queue);
        if (stray.hasHappened)
            refuse(stray);
        if (const auto spot = m_out.firstStrayWrite()) {
            fail("wrote outside its output, at " + placeText(spot->row, spot->column)
                 + ". The output is " + describe(m_stop.out.shape())
                 + ". Check x and y against its width and height, and count its pitch in bytes.");
        }
    }

    [[noreturn]] void refuse(const StrayIndex& stray) const
    {
        fail("used " + m_trial.argumentName(stray.argument) + " at "
             + placeText(stray.row, stray.column)
             + (stray.sample != 0 ? ", sample " + std::to_string(stray.sample) : "") + " on line "
             + std::to_string(stray.line) + ". That lies outside it: it has "
             + std::to_string(stray.height) + " rows and " + std::to_string(stray.width)
             + " columns.");
    }

    void compare(const Plane& first, const Plane& second) const
    {
        const Shape& shape = first.shape;
        const std::size_t size = sizeOf(shape.type);
        const auto holdsOnly = [size](const std::byte* value, std::byte pattern) {
            return std::count(value, value + size, pattern) == std::ptrdiff_t(size);
        };
        PixelSet unwritten;
        PixelSet unsteady;
        for (int y = 0; y < shape.height; ++y) {
            if (std::memcmp(first.row(y), second.row(y), shape.rowBytes()) == 0)
                continue;
            for (int i = 0; i < shape.rowElements(); ++i) {
                const std::byte* one = first.row(y) + i * size;
                const std::byte* other = second.row(y) + i * size;
                if (std::memcmp(one, other, size) == 0)
                    continue;
                const bool isUnwritten =
                    holdsOnly(one, patterns[0]) && holdsOnly(other, patterns[1]);
                (isUnwritten ? unwritten : unsteady).add(y, i / shape.samples);
                i += shape.samples - 1 - i % shape.samples;
            }
        }
        if (unwritten.count > 0) {
            fail("never wrote " + unwritten.text() + ". It must write every pixel of its output"
                 + (shape.samples > 1 ? ", and all " + std::to_string(shape.samples)
                                            + " samples of each, as out(y, x, sample)."
                                      : "."));
        }
        if (unsteady.count > 0) {
            fail("gave two different results for the same input, in " + unsteady.text()
                 + ". It reads outside its input, reads its output before writing it, or has a "
                   "race.");
        }
    }

    std::string subject() const { return "The kernel in " + m_trial.fileName(); }
    [[noreturn]] void fail(const std::string& predicate) const
    {
        throw KernelError(subject() + " " + predicate);
    }

    Queue& m_queue;
    const LaunchWalk::Stop& m_stop;
    Trial& m_trial;
    GuardedPlane m_in;
    GuardedPlane m_out;
    Buffer m_note;
};

bool awaitsTrial(const Program& program, std::size_t firstLeg)
{
    for (const Program::Chain& chain : std::span(program.chains).subspan(firstLeg)) {
        for (const Program::Launch& launch : chain.launches) {
            if (launch.kernel->pendingTrial())
                return true;
        }
    }
    return false;
}

} // namespace

void tryUsersKernels(Device& device, Queue& queue, const Program& program, const Slices& slices,
                     std::size_t firstLeg)
{
    if (!awaitsTrial(program, firstLeg))
        return;
    LaunchWalk walk(device, queue, program, slices, firstLeg);
    while (awaitsTrial(program, firstLeg)) {
        const LaunchWalk::Stop stop = walk.next().value();
        Kernel& kernel = *stop.launch.kernel;
        if (Trial* trial = kernel.pendingTrial())
            TrialRun(device, queue, walk, stop, *trial).run();
        Buffer scratch = walk.makeBuffer();
        queue.launch(kernel, stop.in, stop.out, scratch.reserveBytes(kernel.scratchBytesPerPlane()),
                     stop.extras);
        queue.wait();
    }
}

} // namespace slicewise
