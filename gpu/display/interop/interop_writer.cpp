#include "gpu/display/interop/interop_writer.h"

#include "gpu/core/error.h"
#include "gpu/cuda/handles.h"
#include "gpu/display/gl.h"
#include "gpu/display/interop/write_surface.h"

#include <cuda_gl_interop.h>

#include <utility>

namespace slicewise::cuda {
namespace {

using Registration = Handle<cudaGraphicsResource_t, cudaGraphicsUnregisterResource>;

// OpenGL must not touch the texture while this exists.
class Mapping {
public:
    Mapping(cudaGraphicsResource_t resource, cudaStream_t stream)
        : m_resource(resource), m_stream(stream)
    {
        check(cudaGraphicsMapResources(1, &m_resource, m_stream), "map a texture");
    }
    ~Mapping()
    {
        if (m_resource)
            discard(cudaGraphicsUnmapResources(1, &m_resource, m_stream));
    }
    Mapping(const Mapping&) = delete;
    Mapping& operator=(const Mapping&) = delete;

    // It may be another array after every map.
    cudaArray_t array() const
    {
        cudaArray_t array = nullptr;
        check(cudaGraphicsSubResourceGetMappedArray(&array, m_resource, 0, 0), "reach a texture");
        return array;
    }

    void unmap()
    {
        cudaGraphicsResource_t resource = std::exchange(m_resource, nullptr);
        check(cudaGraphicsUnmapResources(1, &resource, m_stream), "unmap a texture");
    }

private:
    cudaGraphicsResource_t m_resource;
    cudaStream_t m_stream;
};

class Surface {
public:
    explicit Surface(cudaArray_t array)
    {
        cudaResourceDesc description{};
        description.resType = cudaResourceTypeArray;
        description.res.array.array = array;
        check(cudaCreateSurfaceObject(&m_surface, &description), "open a texture for writing");
    }
    ~Surface() { discard(cudaDestroySurfaceObject(m_surface)); }
    Surface(const Surface&) = delete;
    Surface& operator=(const Surface&) = delete;

    cudaSurfaceObject_t get() const { return m_surface; }

private:
    cudaSurfaceObject_t m_surface = 0;
};

class InteropWriter final : public TextureWriter {
public:
    explicit InteropWriter(const Texture& texture)
        : m_keys(allocateDeviceMemory(wholeBlocks(sizeof(RangeKeys))))
    {
        cudaGraphicsResource_t resource = nullptr;
        const cudaError_t status = cudaGraphicsGLRegisterImage(
            &resource, texture.name(), GL_TEXTURE_2D,
            cudaGraphicsRegisterFlagsSurfaceLoadStore | cudaGraphicsRegisterFlagsWriteDiscard);
        if (status != cudaSuccess) {
            discard(status);
            throw DeviceError(std::string("CUDA cannot share a texture with OpenGL (")
                              + cudaGetErrorString(status) + ").");
        }
        m_registration.reset(resource);
    }

    Range<float> write(const Plane& plane, const TextureLayout& layout, Queue& queue) override
    {
        auto* const stream = static_cast<cudaStream_t>(queue.nativeHandle());
        auto* const keysOnDevice = static_cast<RangeKeys*>(m_keys.get());
        RangeKeys keys;
        Mapping mapping(m_registration.get(), stream);
        {
            const Surface surface(mapping.array());
            launchWriteSurface(plane, layout, surface.get(), keysOnDevice, stream);
            check(
                cudaMemcpyAsync(&keys, keysOnDevice, sizeof(keys), cudaMemcpyDeviceToHost, stream),
                "read a picture's range");
            queue.wait(); // The surface must outlive the kernel.
        }
        mapping.unmap();
        queue.wait();
        return keys.range();
    }

private:
    MemoryHandle m_keys;
    Registration m_registration;
};

} // namespace

std::unique_ptr<TextureWriter> makeInteropWriter(Texture& texture)
{
    return std::make_unique<InteropWriter>(texture);
}

} // namespace slicewise::cuda
