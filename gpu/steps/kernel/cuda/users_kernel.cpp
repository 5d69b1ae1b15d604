#include "gpu/core/arithmetic.h"
#include "gpu/core/error.h"
#include "gpu/core/trial.h"
#include "gpu/cuda/cuda_kernel.h"
#include "gpu/cuda/module_cache.h"
#include "gpu/steps/kernel/kernel_text.h"

#include <cstring>

namespace slicewise::cuda {
namespace {

// Launches the user's kernel once for each slice, with a thread for each pixel.
class UsersLaunches final : public CudaKernel {
public:
    UsersLaunches(const UsersKernelOp& op, const Module& module)
        : m_op(op), m_kernel(module.usersKernel()), m_values(op.arguments.size())
    {
        for (PlaneArgument& value : m_values)
            m_pointers.push_back(&value);
    }

    void launch(const Batch& in, const Batch& out, std::byte* scratch,
                const Launcher& launcher) override
    {
        if (launcher.deferred) {
            throw DeviceUnavailable("The step kernel cannot be launched from a table of grids, "
                                    "since its arguments are its own.");
        }
        const dim3 block(m_op.source->blockWidth, m_op.source->blockHeight);
        const Shape& shape = out.shape();
        const dim3 grid(divideUp<unsigned>(shape.width, block.x),
                        divideUp<unsigned>(shape.height, block.y));
        for (int plane = 0; plane < in.count; ++plane) {
            for (std::size_t i = 0; i < m_values.size(); ++i) {
                fillIn(m_values[i], m_op.arguments[i], in[plane], out[plane],
                       launcher.extras.from(plane));
                m_values[i].strayIndex = scratch;
                m_values[i].argument = static_cast<int>(i);
            }
            startWithDriver(m_kernel, {grid, block}, m_pointers.data(), launcher.stream);
        }
    }

private:
    using Role = KernelArgument::Role;

    static PlaneArgument argumentFor(const Plane& plane, bool isTransposed = false)
    {
        const Shape& shape = plane.shape;
        PlaneArgument argument{plane.data,
                               plane.pitch,
                               shape.width,
                               shape.height,
                               shape.samples,
                               static_cast<int>(shape.type),
                               shape.samples * sizeOf(shape.type),
                               nullptr,
                               0};
        if (isTransposed) {
            std::swap(argument.width, argument.height);
            std::swap(argument.pitch, argument.pixelStep);
        }
        return argument;
    }

    // A number takes the first bytes of the room that a plane would.
    void fillIn(PlaneArgument& room, const UsersKernelOp::Bound& bound, const Plane& in,
                const Plane& out, const Extras& extras) const
    {
        const Role role = bound.argument.role;
        if (role == Role::Input || role == Role::Output) {
            room = argumentFor(role == Role::Input ? in : out);
        } else if (role == Role::Array) {
            room = argumentFor(extras.array(bound.array.index, 1).first, m_op.areArraysTransposed);
        } else {
            const double value = role == Role::Parameter
                                     ? extras.parameter(bound.argument.name, bound.value)
                                 : m_op.readsSlice ? extras.slice(0)
                                                   : 0;
            visitType(bound.type, [&](auto number) {
                number = convertPixel<decltype(number)>(value);
                std::memcpy(static_cast<void*>(&room), &number, sizeof(number));
            });
        }
    }

    const UsersKernelOp& m_op;
    const void* m_kernel;
    std::vector<PlaneArgument> m_values;
    std::vector<void*> m_pointers;
};

class UsersKernel final : public CudaKernel, private Trial {
public:
    UsersKernel(const Stage& stage, ModuleCache& modules)
        : m_op(*stage.as<UsersKernelOp>()),
          m_modules(modules),
          m_module(modules.moduleFor(runtimeSourceOf(m_op, IndexChecks::Off))),
          m_launches(m_op, *m_module),
          m_shapes(describe(stage.in))
    {
        for (const UsersKernelOp::Bound& bound : m_op.arguments)
            m_shapes += ", " + describe(bound.array.shape);
    }

    void launch(const Batch& in, const Batch& out, std::byte* scratch,
                const Launcher& launcher) override
    {
        m_launches.launch(in, out, scratch, launcher);
    }

    Trial* pendingTrial() override { return m_module->triedOn.contains(m_shapes) ? nullptr : this; }

private:
    Kernel& checkedKernel() override
    {
        if (!m_checked) {
            m_checkedModule = m_modules.moduleFor(runtimeSourceOf(m_op, IndexChecks::On));
            m_checked.emplace(m_op, *m_checkedModule);
        }
        return *m_checked;
    }

    std::string fileName() const override { return m_op.fileName; }
    std::string argumentName(int argument) const override
    {
        return m_op.arguments.at(argument).argument.name;
    }
    void pass() override { m_module->triedOn.insert(m_shapes); }

    UsersKernelOp m_op;
    ModuleCache& m_modules;
    std::shared_ptr<Module> m_module;
    UsersLaunches m_launches;
    std::string m_shapes;
    std::shared_ptr<Module> m_checkedModule;
    std::optional<UsersLaunches> m_checked;
};

} // namespace
} // namespace slicewise::cuda

namespace slicewise {

KernelPointer UsersKernelOp::cudaKernel(const Stage& stage, const Preparation& how)
{
    return std::make_unique<cuda::UsersKernel>(stage, *how.modules);
}

} // namespace slicewise
