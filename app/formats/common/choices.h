#pragma once

// For inputs that hold several arrays or series, of which --variable picks one.

#include "app/io/input.h"

#include <span>

namespace slicewise {

// The index of the wanted choice, or of the usual one if none is wanted. Without either it throws
// ChoiceNeeded, which lists the choices.
std::size_t choose(const std::vector<Choice>& choices, const std::string& wanted,
                   std::optional<std::size_t> usual, const std::string& path);

// Notes which series is read. Unless the user has named it, a warning names the others.
void offerSeries(StackInfo& info, const std::vector<Choice>& choices, std::size_t chosen,
                 const std::string& wanted, const std::string& path);

// The level that the options name. Throws UsageError if the input has not so many.
std::size_t chooseLevel(std::size_t count, const ReadOptions& options, const std::string& path);

// Notes the levels of a stack that has been opened at one of them, and turns the finest level's
// voxel into that level's.
void takeLevel(StackInfo& info, const std::vector<LevelSize>& levels, std::size_t chosen);

// "1 plane", "12 planes"
std::string planeCountText(std::size_t planes);

// "a, b, c", or "a, b and more".
std::string firstFewOf(std::span<const std::string> names, std::size_t most = 20);

// "IRdata (128 x 128 x 9 single), Mask (128 x 128 double)"
std::string describe(const std::vector<Choice>& choices);

} // namespace slicewise
