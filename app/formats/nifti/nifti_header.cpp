#include "app/formats/common/output_bytes.h"
#include "app/formats/common/units.h"
#include "app/formats/nifti/nifti_format.h"

#include <fmt/core.h>
#include <nifti2_io.h>

#include <algorithm>
#include <cmath>
#include <map>

namespace slicewise {
namespace {

int datatypeOf(const Shape& shape)
{
    using enum PixelType;
    if (shape.samples > 1 && niftiHoldsSamplesOf(shape))
        return shape.samples == 3 ? DT_RGB24 : DT_RGBA32;
    static const std::map<PixelType, int> types{
        {UInt8, DT_UINT8},   {Int8, DT_INT8},   {UInt16, DT_UINT16},   {Int16, DT_INT16},
        {UInt32, DT_UINT32}, {Int32, DT_INT32}, {Float32, DT_FLOAT32}, {Float64, DT_FLOAT64}};
    return types.at(shape.type);
}

struct NiftiUnit {
    int code = NIFTI_UNITS_UNKNOWN;
    double ofVoxel = 1;      // How many of it are in the calibration's unit,
    double ofMillimetre = 1; // and in the affine's.
};

NiftiUnit unitFor(const StackInfo& stack)
{
    const std::string& own = stack.calibration.unit;
    const double millimetres = lengthOf(own, "mm");
    if (millimetres == 0 || !stack.calibration.hasSize())
        return {};
    if (own == "m")
        return {NIFTI_UNITS_METER, 1, 1e-3};
    if (millimetres < 1)
        return {NIFTI_UNITS_MICRON, lengthOf(own, "µm"), 1e3};
    return {NIFTI_UNITS_MM, millimetres, 1};
}

// A quaternion cannot shear, and one that is only near would disagree with the sform.
bool hasRightAngles(const Affine& affine)
{
    constexpr double rounding = 1e-5;
    return std::ranges::all_of(std::array{0, 1, 2}, [&](int axis) {
        const Affine::Vector& a = affine.sides[axis];
        const Affine::Vector& b = affine.sides[(axis + 1) % 3];
        return std::abs(a[0] * b[0] + a[1] * b[1] + a[2] * b[2])
               <= rounding * affine.sideLength(axis) * affine.sideLength((axis + 1) % 3);
    });
}

template <class Header>
void place(Header& header, const Affine& affine, int space, double unitsInMillimetre)
{
    nifti_dmat44 matrix{};
    const std::array rows{header.srow_x, header.srow_y, header.srow_z};
    for (int i = 0; i < 3; ++i) {
        for (int axis = 0; axis < 4; ++axis) {
            rows[i][axis] = matrix.m[i][axis] =
                (axis < 3 ? affine.sides[axis] : affine.origin)[i] * unitsInMillimetre;
        }
        header.pixdim[1 + i] = affine.sideLength(i) * unitsInMillimetre;
    }
    header.sform_code = space;
    if (!hasRightAngles(affine))
        return;
    std::array<double, 10> q{};
    nifti_dmat44_to_quatern(matrix, &q[0], &q[1], &q[2], &q[3], &q[4], &q[5], &q[6], &q[7], &q[8],
                            &q[9]);
    std::tie(header.quatern_b, header.quatern_c, header.quatern_d) = std::tie(q[0], q[1], q[2]);
    std::tie(header.qoffset_x, header.qoffset_y, header.qoffset_z) = std::tie(q[3], q[4], q[5]);
    header.pixdim[0] = q[9];
    header.qform_code = space;
}

// Without a transform the first voxel lies at 0, so any other origin needs one.
template <class Header>
Affine gridOf(const Header& header, const Affine::Vector& origin, const NiftiUnit& unit)
{
    Affine grid;
    for (int axis = 0; axis < 3; ++axis) {
        grid.sides[axis][axis] = header.pixdim[1 + axis];
        grid.origin[axis] = origin[axis] * unit.ofVoxel;
    }
    return grid;
}

std::string extensionOf(const OutputRecord& record)
{
    constexpr std::size_t alignment = 16;
    const std::string text = recordText(record);
    const std::size_t bytes = roundUp(8 + text.size(), alignment);
    std::string extension{1, 0, 0, 0};
    append(extension, static_cast<std::int32_t>(bytes));
    append(extension, std::int32_t(NIFTI_ECODE_COMMENT));
    extension.append(text).resize(4 + bytes);
    return extension;
}

template <class Header>
std::string headerAs(std::string_view magic, const StackInfo& stack,
                     const std::array<std::int64_t, 5>& lengths)
{
    const bool keepsSamples = niftiHoldsSamplesOf(stack.shape);
    OutputRecord record = stack.record.value_or(OutputRecord());
    record.samples = keepsSamples ? 1 : stack.shape.samples;
    const std::string extension = extensionOf(record);
    const Calibration& voxel = stack.calibration;
    const NiftiUnit unit = unitFor(stack);

    Header header{};
    header.sizeof_hdr = sizeof header;
    magic.copy(header.magic, sizeof header.magic);
    header.dim[0] = lengths[4] > 1 ? 5 : lengths[3] > 1 ? 4 : 3;
    std::fill_n(header.pixdim, 8, 1);
    for (std::size_t axis = 0; axis < 7; ++axis)
        header.dim[1 + axis] = axis < lengths.size() ? lengths[axis] : 1;
    for (int axis = 1; const double side : {voxel.x, voxel.y, voxel.z})
        header.pixdim[axis++] = side > 0 ? side * unit.ofVoxel : 1;
    header.pixdim[4] = voxel.seconds > 0 ? voxel.seconds : 1;
    header.xyzt_units = unit.code | (voxel.seconds > 0 ? NIFTI_UNITS_SEC : 0);
    header.datatype = datatypeOf(stack.shape);
    header.bitpix = 8 * sizeOf(stack.shape.type) * (keepsSamples ? stack.shape.samples : 1);
    header.vox_offset = sizeof header + extension.size();
    header.scl_slope = 1;
    fmt::format("slicewise {} {}", record.version, record.recipe)
        .copy(header.descrip, sizeof header.descrip - 1);
    if (stack.metadata.affine)
        place(header, *stack.metadata.affine, stack.metadata.space, unit.ofMillimetre);
    else if (stack.metadata.origin != Affine::Vector())
        place(header, gridOf(header, stack.metadata.origin, unit), NIFTI_XFORM_ALIGNED_ANAT, 1);

    std::string bytes;
    append(bytes, header);
    return bytes + extension;
}

} // namespace

std::string niftiHeaderOf(const StackInfo& stack)
{
    using namespace std::string_view_literals;
    const Shape& shape = stack.shape;
    const std::array<std::int64_t, 5> lengths{
        shape.width, shape.height, stack.axes.z, stack.axes.t,
        std::int64_t(stack.axes.c) * (niftiHoldsSamplesOf(shape) ? 1 : shape.samples)};
    if (std::ranges::max(lengths) <= std::numeric_limits<std::int16_t>::max())
        return headerAs<nifti_1_header>("n+1"sv, stack, lengths);
    return headerAs<nifti_2_header>("n+2\0\r\n\032\n"sv, stack, lengths);
}

} // namespace slicewise
