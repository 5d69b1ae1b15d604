// Launches the kernel in kernels/@FILE@ once for each slice, with a thread for each pixel.

#include "steps.h"

#include <cfloat>
#include <cmath>
#include <cstdint>
@INCLUDES@
namespace @NAMESPACE@ {

@TYPES@
//@if hasSeveralKernels
// Another kernel may have the same name, and extern "C" would take both out of their namespaces.
#define @FUNCTION@ @FUNCTION@_of_@NAMESPACE@
//@end
#include "kernels/@FILE@"

} // namespace @NAMESPACE@

namespace {

template <class T>
@NAMESPACE@::Plane<T> planeAt(const Planes& planes, int index)
{
    return {static_cast<T*>(part(planes, index, 1).data), planes.pitch, planes.width,
            planes.height, planes.samples};
}
//@if takesArrays

@NAMESPACE@::Array arrayAt(const Planes& planes, int index)
{
    const auto* data =
        static_cast<const char*>(part(planes, planes.count > 1 ? index : 0, 1).data);
//@if mex
    // The array lies column by column, so a step down is the short one.
    return {data, sampleBytes(planes), planes.height, planes.width, 1, planes.type, planes.pitch};
//@else
    const size_t pixel = planes.samples * sampleBytes(planes);
    return {data, planes.pitch, planes.width, planes.height, planes.samples, planes.type, pixel};
//@end
}
//@end

class UsersStep final : public Step {
public:
    using Step::Step;

    size_t prepare(Call& call) override
    {
        call.outputs = {call.input};
        call.outputs[0].type = @OUTPUT_TYPE@;
        return 0;
    }

    void launch(const Call& call, cudaStream_t stream) override
    {
        const dim3 block(@BLOCK@);
        const dim3 grid((call.input.width + block.x - 1) / block.x,
                        (call.input.height + block.y - 1) / block.y);
        for (int i = 0; i < call.input.count; ++i) {
            @NAMESPACE@::@FUNCTION@<<<grid, block, 0, stream>>>(
@ARGUMENTS@);
            CHECK(cudaGetLastError());
        }
    }
};

} // namespace

std::unique_ptr<Step> @MAKER@(std::vector<ArrayPlace> arrays)
{
    return std::make_unique<UsersStep>(std::move(arrays));
}
