#pragma once

#include "gpu/core/pixel_type.h"

#include <hdf5.h>

namespace slicewise {

// Any identifier of HDF5's. A failed call gives an invalid one, which later calls refuse.
class Hdf5Handle {
public:
    explicit Hdf5Handle(hid_t id) : m_id(id) { }
    ~Hdf5Handle()
    {
        if (isValid())
            H5Idec_ref(m_id);
    }
    Hdf5Handle(const Hdf5Handle&) = delete;
    Hdf5Handle& operator=(const Hdf5Handle&) = delete;

    bool isValid() const { return m_id >= 0; }
    hid_t get() const { return m_id; }

private:
    hid_t m_id;
};

inline hid_t hdf5TypeOf(PixelType type)
{
    const std::array types{H5T_NATIVE_UINT8, H5T_NATIVE_INT8,   H5T_NATIVE_UINT16,
                           H5T_NATIVE_INT16, H5T_NATIVE_UINT32, H5T_NATIVE_INT32,
                           H5T_NATIVE_FLOAT, H5T_NATIVE_DOUBLE};
    return types[static_cast<int>(type)];
}

} // namespace slicewise
