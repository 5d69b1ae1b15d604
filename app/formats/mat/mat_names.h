#pragma once

#include "gpu/core/pixel_type.h"

#include <matio.h>

namespace slicewise {

// Variables that say more about the array whose name they start with.
inline constexpr const char* matAxesEnding = "_axes";
inline constexpr const char* matVoxelEnding = "_voxel_size"; // x, y, z and seconds; 0 if unknown.
inline constexpr const char* matUnitEnding = "_voxel_unit";
inline constexpr const char* matRecordEnding = "_record";

struct MatClass {
    matio_classes number;
    matio_types data;
    const char* name;
};

// The first eight are in the order of PixelType.
inline constexpr std::array<MatClass, 10> matClasses{{
    {MAT_C_UINT8, MAT_T_UINT8, "uint8"},
    {MAT_C_INT8, MAT_T_INT8, "int8"},
    {MAT_C_UINT16, MAT_T_UINT16, "uint16"},
    {MAT_C_INT16, MAT_T_INT16, "int16"},
    {MAT_C_UINT32, MAT_T_UINT32, "uint32"},
    {MAT_C_INT32, MAT_T_INT32, "int32"},
    {MAT_C_SINGLE, MAT_T_SINGLE, "single"},
    {MAT_C_DOUBLE, MAT_T_DOUBLE, "double"},
    {MAT_C_UINT64, MAT_T_UINT64, "uint64"},
    {MAT_C_INT64, MAT_T_INT64, "int64"},
}};

} // namespace slicewise
