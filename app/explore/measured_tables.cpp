#include "app/explore/measured_tables.h"

#include "app/report/csv.h"
#include "app/report/qt_text.h"
#include "gpu/core/number_text.h"
#include "gpu/recipe/steps_text.h"

#include <fmt/format.h>

namespace slicewise {
namespace {

std::string rowOf(const std::vector<std::string>& cells, char separator)
{
    return fmt::format("{}\r\n", fmt::join(cells, std::string(1, separator)));
}

std::string numberCell(double value)
{
    return std::isnan(value) ? "" : fmt::format("{}", value);
}

double secondsAt(const StackInfo& stack, int frame)
{
    if (frame < std::ssize(stack.metadata.times))
        return stack.metadata.times[frame];
    return stack.calibration.seconds > 0 ? frame * stack.calibration.seconds : NAN;
}

std::string fileCellOf(const Explorer& explorer)
{
    return csvCell(shortNameOf(explorer.workspace().stack()->input.name()).toStdString());
}

// From the first slice.
double depthAt(const StackInfo& stack, int slice)
{
    return stack.calibration.z > 0 ? withoutNoise(slice * stack.calibration.z) : NAN;
}

} // namespace

std::string nameOfMeasured(const StackInfo& stack, int index)
{
    const int samples = stack.shape.samples;
    const std::string own = stack.metadata.channel(index / samples).name;
    std::string name = own.empty() ? fmt::format("Channel {}", index / samples + 1) : own;
    if (!own.empty() && std::ranges::count(stack.metadata.channels, own, &Channel::name) > 1)
        name += fmt::format(" ({})", index / samples + 1);
    if (samples == 1)
        return name;
    constexpr std::array colours{"Red", "Green", "Blue", "Alpha"};
    const std::string sample = samples == 3 || samples == 4
                                   ? colours[index % samples]
                                   : fmt::format("Sample {}", index % samples + 1);
    return stack.axes.c == 1 ? sample : name + ", " + sample;
}

std::string regionsTable(const Explorer& explorer, const RegionMeasurer& measurer, char separator)
{
    const StackInfo& stack = measurer.stack();
    const std::string depthUnit = csvCell(stack.calibration.z > 0 ? lengthUnitOf(stack) : "");
    const std::string file = fileCellOf(explorer);
    const std::string steps =
        csvCell(measurer.role() == Role::Result ? stepsText(explorer.request().recipe.steps) : "");
    std::string table =
        rowOf({"region", "shape", "channel", "slice", "frame", "time_s", "size", "unit", "pixels",
               "mean", "deviation", "min", "max", "picture", "z", "z_unit", "file", "steps"},
              separator);
    for (int i = 0; i < std::ssize(explorer.view().regions); ++i) {
        const DrawnRegion region = measurer.region(i);
        const RegionSize size = sizeOf(region, stack);
        for (const auto& [place, figures] : measurer.figures()) {
            const Position at = measurer.positionOf(place);
            for (int channel = 0; const RegionFigures& own : figures[i]) {
                std::vector cells{csvCell(region.name),
                                  regionKindNames.nameOf(region.kind),
                                  csvCell(nameOfMeasured(stack, channel++)),
                                  numberCell(at.z + 1),
                                  numberCell(at.t + 1),
                                  numberCell(secondsAt(stack, at.t)),
                                  numberCell(withoutNoise(size.value)),
                                  csvCell(size.unit)};
                for (const double value : {own.count, own.mean, own.deviation, own.least, own.most})
                    cells.push_back(numberCell(value));
                cells.insert(cells.end(),
                             {roleNames.nameOf(measurer.role()), numberCell(depthAt(stack, at.z)),
                              depthUnit, file, steps});
                table += rowOf(cells, separator);
            }
        }
    }
    return table;
}

std::string profileTable(const Explorer& explorer, char separator)
{
    const StackInfo& stack = explorer.stack();
    const ViewState& view = explorer.view();
    const RegionSize length = lengthOf(view.line, stack);
    const int first = shownPlanes(view, stack)[0] % stack.axes.c * stack.shape.samples;
    const Position at = stack.axes.positionOf(view.plane);
    const std::string file = fileCellOf(explorer);
    const auto placeCell = [](double from, double to, double share, int pixels) {
        return numberCell(withoutNoise(std::lerp(from, to, share) * pixels));
    };
    std::string table = rowOf(
        {"picture", "channel", "distance", "unit", "value", "x", "y", "slice", "frame", "file"},
        separator);
    for (int side = leftSide; side <= explorer.mainSide(); ++side) {
        const LayerReport& layer = explorer.report().layers[side];
        const int samples = layer.shape.samples;
        const int points = static_cast<int>(layer.profile.size()) / samples;
        for (int i = 0; i < samples * points; ++i) {
            const int sample = i / points;
            const std::string name = samples == 1 && stack.shape.samples > 1
                                         ? "Grey"
                                         : nameOfMeasured(stack, first + sample);
            const double share = double(i % points) / (points - 1);
            table += rowOf({roleNames.nameOf(view.roleOf(side)), csvCell(name),
                            numberCell(withoutNoise(length.value * share)), csvCell(length.unit),
                            numberCell(layer.profile[i % points * samples + sample]),
                            placeCell(view.line.from.x, view.line.to.x, share, stack.shape.width),
                            placeCell(view.line.from.y, view.line.to.y, share, stack.shape.height),
                            numberCell(at.z + 1), numberCell(at.t + 1), file},
                           separator);
        }
    }
    return table;
}

} // namespace slicewise
