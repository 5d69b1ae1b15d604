#include "ui/shell/voxel_field.h"

#include "app/report/qt_text.h"
#include "gpu/core/typed_text.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/number_box.h"

#include <QRegularExpression>

namespace slicewise {

namespace {

// One side stands for both of a pixel's. "1,5um" stays as it is, since it may mean 1.5.
std::string asPixelSize(const std::string& typed)
{
    QStringList sides = qt(plainText(typed)).split(QRegularExpression("[,xX]"));
    if (typed.find(',') != std::string::npos && typed.find('.') == std::string::npos)
        return typed;
    if (sides.size() == 1)
        sides.append(sides.last());
    return sides.join('x').toStdString();
}

} // namespace

VoxelField::VoxelField(QFormLayout* form, const Input& input, const Calibration& known,
                       bool hasSlices)
    : m_given(input.voxel), m_knownUnit(known.unit)
{
    if (m_given || known.hasSize())
        setText(qt(voxelOptionText(
            known.hasSize() ? VoxelSize{{known.x, known.y, known.z}, known.unit} : *m_given)));
    setHasSlices(hasSlices);
    addField(
        form, "voxel", tr("&Voxel size"), this,
        tr("Its sides along x, y and z, and their unit. Without slices, one or two are enough"));
}

void VoxelField::setHasSlices(bool hasSlices)
{
    m_hasSlices = hasSlices;
    setPlaceholderText(hasSlices ? "0.2,0.2,1um" : "0.65 um");
}

bool VoxelField::isSound()
{
    bool isSize = false;
    try {
        const auto size = voxel();
        isSize = !isModified() || !size || !size->unit.empty();
    } catch (const UsageError&) {
    }
    if (!isSize) {
        showProblemAt(this, m_hasSlices
                                ? tr("Give three sides and a unit, such as 0.65,0.65,2um.")
                                : tr("Give a size and a unit, such as 0.65 um or 0.5 x 0.7 mm."));
    }
    return isSize;
}

std::optional<VoxelSize> VoxelField::voxel() const
{
    if (!isModified())
        return m_given;
    const std::string typed = text().trimmed().toStdString();
    if (typed.empty())
        return std::nullopt;
    VoxelSize size = parseVoxelSize(m_hasSlices ? typed : asPixelSize(typed));
    size.unit = size.unit.empty() ? m_knownUnit : size.unit;
    return size;
}

} // namespace slicewise
