#pragma once

#include "app/formats/arrays/array_source.h"
#include "app/formats/hdf5/hdf5_handle.h"

namespace slicewise {

// Registers the filters for which HDF5 has no plug-in. A damaged file gives an invalid handle.
Hdf5Handle openWithFilters(const InputFile& file);

class Hdf5DataSet final : public ArrayStore {
public:
    // MATLAB counts the axes from the other end.
    Hdf5DataSet(FilePointer file, hid_t hdf5, const std::string& name, bool isReversed);

    hid_t handle() const { return m_set.get(); }
    PixelType type() const { return m_type; }
    Extents chunk(std::size_t rank) const;
    void read(const Slab& slab, std::byte* to) const override;

private:
    template <class To, class From>
    To inOrder(const From& byAxis) const
    {
        return m_isReversed ? To(byAxis.rbegin(), byAxis.rend()) : To(byAxis.begin(), byAxis.end());
    }

    FilePointer m_file;
    Hdf5Handle m_set; // An open data set keeps its file open.
    Hdf5Handle m_creation;
    PixelType m_type;
    bool m_isReversed;
};

} // namespace slicewise
