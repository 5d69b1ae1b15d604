#include "app/machine/stencil_warm_up.h"

#include "gpu/backends/backends.h"

#include <QThreadPool>

#include <utility>

namespace slicewise {

void warmUpStencils(const Capabilities& device)
{
    static bool isWarm = false;
    if (device.place == Place::Device && !std::exchange(isWarm, true))
        QThreadPool::globalInstance()->start([] { diagnoseCompiler(); });
}

} // namespace slicewise
