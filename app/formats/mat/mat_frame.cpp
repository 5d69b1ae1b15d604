#include "app/formats/mat/mat_frame.h"

#include "app/formats/common/output_bytes.h"
#include "app/formats/hdf5/hdf5_handle.h"
#include "app/formats/mat/mat_names.h"
#include "app/io/helper/helper_pool.h"
#include "app/io/helper/message.h"
#include "app/io/input_file.h"

#include <QDir>
#include <QTemporaryFile>

namespace slicewise {
namespace {

const std::string variableName = "stack";

// Rows, columns, samples and planes. Only a hyperstack has more than one axis of planes.
ArrayAxes axesOf(const StackInfo& stack)
{
    ArrayAxes axes{{std::uint64_t(stack.shape.height), std::uint64_t(stack.shape.width)}, "yx"};
    for (const auto& [letter, length] :
         {std::pair('s', stack.shape.samples), std::pair('c', stack.axes.c),
          std::pair('z', stack.axes.z), std::pair('t', stack.axes.t)}) {
        if (length > 1) {
            axes.lengths.push_back(length);
            axes.letters += letter;
        }
    }
    return axes;
}

void writeRow(mat_t* file, const std::string& name, matio_classes kind, matio_types type,
              void* data, std::size_t length)
{
    std::array<std::size_t, 2> sides{1, length};
    const std::unique_ptr<matvar_t, void (*)(matvar_t*)> variable(
        Mat_VarCreate(name.c_str(), kind, type, 2, sides.data(), data, 0), Mat_VarFree);
    if (!variable || Mat_VarWrite(file, variable.get(), MAT_COMPRESSION_NONE) != 0)
        throw Error("matio could not write a variable");
}

// A file with everything but the stack itself.
void writeDescription(const std::string& path, const StackInfo& stack, mat_ft version)
{
    const std::unique_ptr<mat_t, int (*)(mat_t*)> file(
        Mat_CreateVer(path.c_str(), nullptr, version), Mat_Close);
    if (!file)
        throw Error("matio could not make a file");
    const auto writeText = [&](const char* ending, const std::string& text) {
        std::u16string wide = QString::fromStdString(text).toStdU16String();
        writeRow(file.get(), variableName + ending, MAT_C_CHAR, MAT_T_UTF16, wide.data(),
                 wide.size());
    };
    const Calibration& voxel = stack.calibration;
    if (const std::string letters = axesOf(stack).letters; letters != "yx" && letters != "yxz")
        writeText(matAxesEnding, letters);
    if (std::array sizes{voxel.x, voxel.y, voxel.z, voxel.seconds};
        voxel.hasSize() || voxel.seconds > 0)
        writeRow(file.get(), variableName + matVoxelEnding, MAT_C_DOUBLE, MAT_T_DOUBLE,
                 sizes.data(), sizes.size());
    if (voxel.hasSize() && !voxel.unit.empty())
        writeText(matUnitEnding, voxel.unit);
    if (stack.record)
        writeText(matRecordEnding, recordText(*stack.record));
}

void appendElement(std::string& bytes, matio_types type, const std::string& data)
{
    append(bytes, std::uint32_t(type));
    append(bytes, std::uint32_t(data.size()));
    bytes += data;
    bytes.resize(roundUp<std::size_t>(bytes.size(), 8));
}

MatFrame frameAroundV5(const InputFile& file, const StackInfo& stack)
{
    constexpr std::size_t matHeaderBytes = 128;
    const MatClass& kind = matClasses[static_cast<int>(stack.shape.type)];
    const std::size_t pixelBytes = stack.shape.bytes() * stack.planes;
    std::string flags;
    append(flags, std::uint64_t(kind.number));
    std::string sides;
    for (const std::uint64_t length : axesOf(stack).lengths)
        append(sides, std::int32_t(length));
    std::string matrix;
    appendElement(matrix, MAT_T_UINT32, flags);
    appendElement(matrix, MAT_T_INT32, sides);
    appendElement(matrix, MAT_T_INT8, variableName);
    append(matrix, std::uint32_t(kind.data));
    append(matrix, std::uint32_t(pixelBytes));

    const std::string padding(roundUp<std::size_t>(pixelBytes, 8) - pixelBytes, '\0');
    std::string head = file.text(0, matHeaderBytes);
    append(head, std::uint32_t(MAT_T_MATRIX));
    append(head, std::uint32_t(matrix.size() + pixelBytes + padding.size()));
    return {head + matrix, padding + file.textUpTo(matHeaderBytes, file.size())};
}

// Sets room aside without filling it, so the file stays sparse. Returns where it starts.
std::uint64_t addEmptyDataSet(const std::string& path, const StackInfo& stack)
{
    const std::vector<std::uint64_t> lengths = axesOf(stack).lengths;
    const std::vector<hsize_t> sides(lengths.rbegin(), lengths.rend());
    const Hdf5Handle file(H5Fopen(path.c_str(), H5F_ACC_RDWR, H5P_DEFAULT));
    const Hdf5Handle space(H5Screate_simple(static_cast<int>(sides.size()), sides.data(), nullptr));
    const Hdf5Handle creation(H5Pcreate(H5P_DATASET_CREATE));
    H5Pset_alloc_time(creation.get(), H5D_ALLOC_TIME_EARLY);
    H5Pset_fill_time(creation.get(), H5D_FILL_TIME_NEVER);
    const Hdf5Handle set(H5Dcreate2(file.get(), variableName.c_str(), hdf5TypeOf(stack.shape.type),
                                    space.get(), H5P_DEFAULT, creation.get(), H5P_DEFAULT));
    const std::string_view kind = matClasses[static_cast<int>(stack.shape.type)].name;
    const Hdf5Handle text(H5Tcopy(H5T_C_S1));
    H5Tset_size(text.get(), kind.size());
    const Hdf5Handle scalar(H5Screate(H5S_SCALAR));
    const Hdf5Handle attribute(
        H5Acreate2(set.get(), "MATLAB_class", text.get(), scalar.get(), H5P_DEFAULT, H5P_DEFAULT));
    if (H5Awrite(attribute.get(), text.get(), kind.data()) < 0
        || H5Fflush(file.get(), H5F_SCOPE_GLOBAL) < 0)
        throw Error("HDF5 could not make a data set");
    return H5Dget_offset(set.get());
}

MatFrame frameFor(const StackInfo& stack, mat_ft version)
{
    std::string problem;
    MatFrame frame;
    Message::read(HelperPool("mat").call(Message::of(stack, version)), problem, frame.head,
                  frame.tail);
    if (!problem.empty())
        throw OutputError("Could not start a MAT file: " + problem + ".");
    return frame;
}

} // namespace

std::string makeMatFrame(const std::string& request)
{
    try {
        StackInfo stack;
        mat_ft version{};
        Message::read(request, stack, version);
        QTemporaryFile scratch;
        if (!scratch.open())
            throw Error("there is no room for a temporary file in "
                        + QDir::tempPath().toStdString());
        const std::string path = scratch.fileName().toStdString();
        writeDescription(path, stack, version);
        if (version == MAT_FT_MAT5) {
            const MatFrame frame = frameAroundV5(InputFile(path), stack);
            return Message::of(std::string(), frame.head, frame.tail);
        }
        const std::uint64_t begin = addEmptyDataSet(path, stack);
        const std::uint64_t end = begin + stack.shape.bytes() * stack.planes;
        const InputFile file(path);
        return Message::of(std::string(), file.text(0, begin), file.text(end, file.size() - end));
    } catch (const std::exception& error) {
        return Message::of(std::string(error.what()), std::string(), std::string());
    }
}

MatFrame matFrameV5(const StackInfo& stack)
{
    return frameFor(stack, MAT_FT_MAT5);
}

MatFrame matFrameV73(const StackInfo& stack)
{
    return frameFor(stack, MAT_FT_MAT73);
}

} // namespace slicewise
