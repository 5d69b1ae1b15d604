#include "ui/shell/voxel_field.h"

#include "app/report/qt_text.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/number_box.h"

namespace slicewise {

VoxelField::VoxelField(QFormLayout* form, const Input& input, const Calibration& known)
    : m_given(input.voxel), m_knownUnit(known.unit)
{
    if (m_given || known.hasSize())
        setText(qt(voxelOptionText(
            known.hasSize() ? VoxelSize{{known.x, known.y, known.z}, known.unit} : *m_given)));
    setPlaceholderText("0.2,0.2,1um");
    addField(form, "voxel", tr("&Voxel size"), this,
             tr("Its sides along x, y and z, and their unit"));
}

bool VoxelField::isSound()
{
    bool isSize = false;
    try {
        const auto size = voxel();
        isSize = !isModified() || !size || !size->unit.empty();
    } catch (const UsageError&) {
    }
    if (!isSize)
        showProblemAt(this, tr("Give three sides and a unit, such as 0.65,0.65,2um. Without slices "
                               "any third will do."));
    return isSize;
}

std::optional<VoxelSize> VoxelField::voxel() const
{
    if (!isModified())
        return m_given;
    const std::string typed = text().trimmed().toStdString();
    if (typed.empty())
        return std::nullopt;
    VoxelSize size = parseVoxelSize(typed);
    size.unit = size.unit.empty() ? m_knownUnit : size.unit;
    return size;
}

} // namespace slicewise
