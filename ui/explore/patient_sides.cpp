#include "ui/explore/patient_sides.h"

#include "ui/canvas/annotations.h"
#include "ui/widgets/controls.h"

namespace slicewise {
namespace {

// Each pair is one axis, in the order in which they take the screen's rightward and downward.
constexpr std::string_view sideLetters = "LRPAIS";

char oppositeOf(char side)
{
    return sideLetters[sideLetters.find(side) ^ 1];
}

} // namespace

Posture postureOf(const StackInfo& stack, int across, int down)
{
    if (!stack.metadata.affine)
        return {};
    const std::string sides = facingOf(*stack.metadata.affine);
    const auto rankOf = [&](int axis) { return sideLetters.find(sides[axis]); };
    const auto isMirrored = [&](int axis) {
        return rankOf(axis) % 2 == 1 && (axis < 2 || stack.axes.z > 1);
    };
    // Time has no side, so a section through it stays in line with the slice.
    return {isMirrored(across), isMirrored(down),
            stack.axes.z > 1 ? rankOf(across) > rankOf(down) : rankOf(0) > rankOf(1)};
}

QString nameOfPlaneAcross(char side)
{
    return std::array{tr("Sagittal"), tr("Coronal"), tr("Axial")}.at(sideLetters.find(side) / 2);
}

std::array<char, 2> sidesOnScreen(const Posture& posture, char across, char down)
{
    const char right = posture.mirrorsX ? oppositeOf(across) : across;
    const char bottom = posture.mirrorsY ? oppositeOf(down) : down;
    return posture.swapsAxes ? std::array{bottom, right} : std::array{right, bottom};
}

double pixelHeightOf(const StackInfo& stack)
{
    const Calibration& voxel = stack.calibration;
    return voxel.x > 0 && voxel.y > 0 ? std::clamp(voxel.y / voxel.x, 1e-3, 1e3) : 1;
}

void drawPatientSides(QPainter& painter, const QRectF& picture, const Posture& posture, char across,
                      char down)
{
    // In a thin picture each letter would lie nearer to the opposite side, so they stand outside.
    const double least = 4.0 * painter.fontMetrics().height();
    QRectF box({}, picture.size().expandedTo({least, least}));
    box.moveCenter(picture.center());
    const auto [right, bottom] = sidesOnScreen(posture, across, down);
    drawTag(painter, QChar(right), box, Qt::AlignRight | Qt::AlignVCenter);
    drawTag(painter, QChar(oppositeOf(right)), box, Qt::AlignLeft | Qt::AlignVCenter);
    drawTag(painter, QChar(bottom), box, Qt::AlignBottom | Qt::AlignHCenter);
    drawTag(painter, QChar(oppositeOf(bottom)), box, Qt::AlignTop | Qt::AlignHCenter);
}

} // namespace slicewise
