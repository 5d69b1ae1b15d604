#pragma once

#include "app/io/input.h"

#include <QLineEdit>

class QFormLayout;

namespace slicewise {

// Corrects the size of an input's voxels.
class VoxelField : public QLineEdit {
    Q_OBJECT

public:
    // It adds itself to the form, and shows the size that is known. Without slices, one or two
    // sides are enough.
    VoxelField(QFormLayout* form, const Input& input, const Calibration& known, bool hasSlices);

    void setHasSlices(bool hasSlices);

    // If the text is no size, this says so at the field and returns false.
    bool isSound();
    // The input's own, unless the text was changed. Throws UsageError.
    std::optional<VoxelSize> voxel() const;

private:
    std::optional<VoxelSize> m_given;
    std::string m_knownUnit;
    bool m_hasSlices = true;
};

} // namespace slicewise
