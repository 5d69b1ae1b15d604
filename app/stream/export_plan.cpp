#include "app/stream/export_plan.h"

#include "app/io/mapped_planes.h"
#include "app/io/output_file.h"
#include "app/io/plane_groups.h"
#include "app/io/selection.h"
#include "app/stream/export_record.h"
#include "app/stream/file_arrays.h"
#include "gpu/recipe/locality.h"
#include "gpu/recipe/plan.h"
#include "gpu/recipe/steps_text.h"

#include <fmt/format.h>

namespace slicewise {
namespace {

SourcePointer planesFor(const SourcePointer& stored, const Recipe& recipe)
{
    if (!recipe.hasSteps())
        return stored;
    const SourcePointer source = withNoDataAsNan(stored);
    const bool isProportional =
        recipe.isProportionalUntilFold() && !isInteger(source->info().shape.type);
    const Folding folding = recipe.folding();
    requireWeightsInFirstFold(*source, folding);
    return source->info().hasWeights && folding.first == Reduction::Mean && isProportional
               ? scaledByWeights(source, folding.firstAlong)
               : source;
}

bool endsInMean(const Recipe& recipe)
{
    bool isMean = false;
    for (const Step& step : withoutIdleSteps(recipe).steps) {
        if (const StepTraits traits = step.traits();
            traits.effect != Effect::Keeps || traits.mayLoseValues)
            isMean = traits.reduction == Reduction::Mean;
    }
    return isMean;
}

// A mean of such data is float64, which ImageJ cannot open, though float32 holds it.
bool meanFitsFloat32(const StackInfo& input, const Recipe& recipe)
{
    const auto part = input.record ? input.record->part : std::nullopt;
    if (!recipe.hasSteps()) // Joining has completed the mean of such parts.
        return part && part->number && part->fitsFloat32 && input.isJoined;
    if (!endsInMean(recipe))
        return false;
    const std::vector<Plan::Leg> legs = plan(recipe, input.shape).legs;
    const PixelType added = legs[legs.size() - 2].stages.back().in.type;
    return sizeOf(added) <= 2 || (part && part->fitsFloat32);
}

// Such a part's means are added up again later, so they keep all their digits.
bool isCutAcrossReduction(const Selection& cut, Along along)
{
    return cut.slices != IndexRange() || (along != Along::Z && cut.frames != IndexRange())
           || (along != Along::T && cut.z != IndexRange());
}

void changeType(OutputRequest& output, PixelType type)
{
    output.pixelBytes = output.pixelBytes / sizeOf(output.stack.shape.type) * sizeOf(type);
    output.changesType = std::exchange(output.stack.shape.type, type) != type;
}

void convertForMovie(ExportPlan& job, const SourcePointer& source)
{
    if (plan(job.recipe, planesFor(source, job.recipe)->info().shape).output().type
        == PixelType::UInt8)
        return;
    const Step convert = parseSteps("convert(uint8, range=auto)")[0];
    job.recipe.steps.push_back(convert);
    job.notes.push_back(fmt::format("A movie holds 8 bits, so {} is added. End the steps in a "
                                    "convert to uint8 to choose another range.",
                                    stepText(convert)));
}

// A plane of a tiled input may be far larger than memory.
void readOnlyWhatIsCropped(ExportPlan& job)
{
    const StackInfo& in = job.source->info();
    if (const auto crop =
            in.isTiled && !in.isRagged ? leadingCropOf(job.recipe, in.shape) : std::nullopt) {
        job.source = pickBox(job.source, crop->box);
        job.recipe = crop->rest;
    }
}

// Makes the output that of the share alone.
PartRecord cutDown(ExportPlan& job, const Share& share, const PartNumber& number)
{
    StackInfo& stack = job.output.stack;
    const PartRecord part{.job = {},
                          .whole = share.whole,
                          .cut = share.selection(),
                          .calibration = stack.calibration,
                          .levels = job.recipe.levels(),
                          .reduction =
                              share.cutsReduction ? job.recipe.folding().last : Reduction::None,
                          .along = job.recipe.folding().along,
                          .number = number,
                          .metadata = stack.metadata};
    const int planes = stack.planes;
    if (!share.cutsReduction) {
        stack.axes = share.axes();
        stack.metadata = stack.metadata.cut({0, share.slices.begin, share.frames.begin}, stack.axes,
                                            stack.calibration);
    }
    stack.planes = share.isEmpty() ? 0 : static_cast<int>(stack.axes.product());
    if (!job.source->info().isRagged || job.recipe.reduces() || share.isEmpty()) {
        job.output.pixelBytes = job.output.pixelBytes / planes * stack.planes;
        return part;
    }
    const OutputRequest own = planLevels(pickListed(job.source, share.planes()), job.recipe);
    job.output.pixelBytes = own.pixelBytes;
    stack.shape = own.stack.shape;
    return part;
}

void noteSelection(std::vector<std::string>& notes, const Selection& selection,
                   const PlaneSource& source, const Recipe& recipe)
{
    const StackInfo& in = source.info();
    if (recipe.needsWholeStack() && isCutAcrossReduction(selection, Along::Both)) {
        notes.emplace_back("A step takes its value from the selected planes alone. If this is one "
                           "part of several, use --part, or give that value as a number.");
    }
    if (recipe.volumes && in.wholeAxes && in.axes.z < in.wholeAxes->z) {
        notes.emplace_back("Steps along Z take the selected slices for the whole volume, so "
                           "results near its ends differ from those of the whole stack.");
    }
    if (const int first = recipe.readsSlice() ? firstPositionIn(source).z : 0; first > 0) {
        notes.push_back(fmt::format("The steps count slices from 0 within the selection, which "
                                    "starts at slice {} of the input.",
                                    first));
    }
}

} // namespace

void requireSound(const Destination& destination)
{
    const Writer& writer = writerFor(destination.path);
    if (destination.deflates && !writer.canDeflate)
        throw UsageError("--compress is for .tif, .ome.tif and .zarr outputs.");
    if (destination.framesPerSecond && !writer.isMovie)
        throw UsageError("--fps is for .mp4 outputs.");
    if (destination.part && writer.parts == PartsGo::Nowhere) {
        throw UsageError("Parts cannot be joined from a movie or a folder of PNGs. Write them to a "
                         ".zarr store, and make it from that.");
    }
}

ExportPlan planResult(const SourcePointer& source, const Recipe& recipe)
{
    ExportPlan job{planesFor(source, recipe), recipe, {}};
    readOnlyWhatIsCropped(job);
    job.output = planLevels(job.source, job.recipe);
    return job;
}

ExportPlan planPictures(const Input& input, const SourcePointer& source, const Recipe& recipe,
                        const std::string& path)
{
    refuseToReplaceInput(path, input, source->info());
    refuseToReplaceFilesOf(recipe, path);
    ExportPlan job = planResult(source, recipe);
    job.output.path = path;
    return job;
}

ExportPlan planExport(const Input& input, const SourcePointer& source, const Recipe& recipe,
                      const Destination& destination)
{
    const StackInfo& in = source->info();
    requireSound(destination);
    refuseToReplaceInput(destination.path, input, in);
    refuseToReplaceFilesOf(recipe, destination.path);
    if (!in.missing.empty() && !destination.allowsPartial) {
        throw InputError(fmt::format("The input is incomplete, so nothing is written. {} To go on "
                                     "with what there is, add --partial.",
                                     fmt::join(in.missing, " ")));
    }
    const Writer& writer = writerFor(destination.path);
    ExportPlan job{nullptr, recipe, {}};
    if (writer.isMovie)
        convertForMovie(job, source);
    const Recipe recorded = job.recipe;
    job.source = planesFor(source, job.recipe);
    readOnlyWhatIsCropped(job);

    OutputRequest& output = job.output = planLevels(job.source, job.recipe);
    output.path = destination.path;
    output.replaces = destination.replaces;
    output.deflates = destination.deflates;
    output.framesPerSecond = destination.framesPerSecond;
    output.inputs = in.stamps;
    for (const SourcePointer& array : streamedSourcesOf(recipe, *source)) {
        if (array)
            std::ranges::copy(array->info().stamps, std::back_inserter(output.inputs));
    }
    const Calibration calibration =
        output.levels.empty() ? output.stack.calibration : Calibration();
    const bool isRow = in.isIrregular && !recipe.reduces();
    if (isRow) {
        output.stack.calibration.z = output.stack.calibration.seconds = 0;
        Axes& axes = output.stack.axes;
        axes = {axes.c, 1, axes.z * axes.t};
    }

    const bool fitsFloat32 = meanFitsFloat32(job.source->info(), job.recipe);
    std::optional<PartRecord> part;
    if (destination.part) {
        job.share = shareOf(*destination.part, job.source->info(), job.recipe, output.stack.axes);
        part = cutDown(job, *job.share, *destination.part);
    }
    if (!writer.holdsLevels)
        output = withLevelsAsPlanes(output);
    output.stack.record =
        recordFor({input, *source, recorded, destination, fitsFloat32, calibration}, output, part);
    if (writer.isForImageJ && fitsFloat32 && !(job.share && job.share->cutsReduction)
        && (part || !isCutAcrossReduction(input.selection, recipe.folding().along)))
        changeType(output, PixelType::Float32);
    std::ranges::copy(notesOnFormat(output), std::back_inserter(job.notes));
    if (writer.isForImageJ && output.stack.shape.type == PixelType::Int8) {
        changeType(output, PixelType::Int16);
        job.notes.emplace_back("ImageJ misreads int8, so the values are written as int16.");
    }
    noteSelection(job.notes, input.selection, *source, recipe);
    if (isRow) {
        job.notes.emplace_back("The planes fill no whole grid of channels, slices and frames, so "
                               "they are written as a row of frames, and not as a volume. To take "
                               "the same slices from every frame, use --z.");
    }
    return job;
}

void refuseToReplaceInput(const std::string& output, const Input& input, const StackInfo& stack)
{
    if (std::error_code unknown; !std::filesystem::exists(output, unknown))
        return;
    for (const auto* paths : {&input.paths, &stack.files, &stack.linkedFiles}) {
        for (const std::string& path : *paths)
            refuseToReplaceInput(output, path);
    }
}

} // namespace slicewise
