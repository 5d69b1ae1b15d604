#pragma once

#include "app/io/input.h"
#include "app/io/input_file.h"

#include <string_view>

namespace slicewise {

class HelperPool;
using Helpers = std::shared_ptr<HelperPool>;

struct Opening {
    Opening(FilePointer opened, ReadOptions readOptions, Helpers pool = nullptr);

    FilePointer file;
    std::string start; // Its first bytes.
    ReadOptions options;
    Helpers helpers;
};

// Each returns null if the file is not of its format, and throws InputError if it is but is broken.
using FormatOpener = NewSource (*)(const Opening& opening);

NewSource openTiff(const Opening& opening);
NewSource openOmeCompanion(const Opening& opening);
NewSource openNpy(const Opening& opening);
NewSource openPicture(const Opening& opening);
NewSource openMat(const Opening& opening);
NewSource openHdf5(const Opening& opening);
NewSource openDicom(const Opening& opening);
NewSource openNifti(const Opening& opening);
NewSource openMrc(const Opening& opening);
NewSource openRaw(const Opening& opening);
NewSource refuseMatVersion4(const Opening& opening);

// A version 7.3 file of hdf5storage's or h5py's, whose classes matio cannot read. Only for helpers.
NewSource openForeignMat(const Opening& opening);

// Runs an opener, and all reading, in helper processes. library names it if it crashes there.
NewSource openIsolated(FormatOpener open, const Opening& opening, const char* library);

// Throws UnknownFormat if no opener takes it.
NewSource openFile(const std::string& path, const ReadOptions& options, const Helpers& helpers);
// The same, but a DICOM file's frames stay as they are stored, for its series to arrange.
NewSource openFileAsStored(const std::string& path, const ReadOptions& options,
                           const Helpers& helpers);
NewSource openFiles(const std::string& name, const std::vector<std::string>& paths,
                    const ReadOptions& options, const Helpers& helpers);
NewSource openFolder(const std::string& path, const ReadOptions& options, const Helpers& helpers);

// The name is what follows "sample:".
NewSource openSample(std::string_view name);

// Returns the index of the one that is named. If none is, it is the usual one, and without one of
// those it throws ChoiceNeeded, which lists them.
std::size_t choose(const std::vector<Choice>& choices, const std::string& wanted,
                   std::optional<std::size_t> usual, const std::string& path);

// Notes which series is read. Unless the user has named it, a warning names the others.
void offerSeries(StackInfo& info, const std::vector<Choice>& choices, std::size_t chosen,
                 const std::string& wanted, const std::string& path);

// "1 plane", "12 planes"
std::string planeCountText(std::size_t planes);

// "a, b, c", or "a, b and more".
std::string firstFewOf(std::span<const std::string> names, std::size_t most = 20);

// "IRdata (128 x 128 x 9 single), Mask (128 x 128 double)"
std::string describe(const std::vector<Choice>& choices);

} // namespace slicewise
