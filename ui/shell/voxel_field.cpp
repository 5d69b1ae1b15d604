#include "ui/shell/voxel_field.h"

#include "app/report/qt_text.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/number_box.h"

namespace slicewise {

VoxelField::VoxelField(QFormLayout* form, const Input& input, const Calibration& known)
    : m_given(input.voxel)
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
    try {
        voxel();
        return true;
    } catch (const UsageError& error) {
        showProblemAt(this, qt(error.what()));
        return false;
    }
}

std::optional<VoxelSize> VoxelField::voxel() const
{
    if (!isModified())
        return m_given;
    const std::string typed = text().trimmed().toStdString();
    return typed.empty() ? std::nullopt : std::optional(parseVoxelSize(typed));
}

} // namespace slicewise
