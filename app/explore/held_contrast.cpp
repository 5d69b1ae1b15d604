#include "app/explore/held_contrast.h"

#include "gpu/recipe/plan.h"
#include "gpu/recipe/steps_text.h"

namespace slicewise {
namespace {

bool keepsIntensities(const Recipe& recipe)
{
    return std::ranges::all_of(withoutIdleSteps(recipe).steps, [](const Step& step) {
        const StepTraits traits = step.traits();
        return traits.effect <= Effect::Blends && traits.isProportional
               && traits.reduction != Reduction::Sum;
    });
}

} // namespace

Range<double> limitsOf(const Look& look, const FrameCaption& frame, int channel)
{
    const auto held = look.held.find(frame.channel + channel);
    return look.contrast == Contrast::Held && held != look.held.end() ? held->second
                                                                      : frame.limits[channel];
}

void holdLimits(Explorer& explorer, int side, const FrameCaption& frame, int channel,
                Range<double> limits)
{
    const auto channels = static_cast<int>(shownPlanes(explorer.view(), explorer.stack()).size());
    explorer.edit([&](ViewState& view) {
        Look& look = view.lookOf(side);
        if (std::exchange(look.contrast, Contrast::Held) != Contrast::Held)
            look.held.clear();
        for (int i = 0; i < channels; ++i)
            look.held.try_emplace(frame.channel + i, frame.limits[i]);
        look.held[frame.channel + channel] = limits;
    });
}

void holdAutomaticLimits(Explorer& explorer)
{
    const int first = shownPlanes(explorer.view(), explorer.stack())[0] % explorer.stack().axes.c;
    explorer.edit([&](ViewState& view) {
        for (const int side : bothSides) {
            const auto& levels = explorer.report().layers[side].levels;
            Look& look = view.lookOf(side);
            const bool isFixed = view.roleOf(side) == Role::Difference;
            look.contrast = levels && !isFixed ? Contrast::Held : Contrast::Steady;
            for (int i = 0; levels && i < std::ssize(*levels); ++i)
                look.held[first + i] = (*levels)[i].limits;
        }
    });
}

void holdWindow(Explorer& explorer, Range<double> limits)
{
    explorer.edit([&](ViewState& view) {
        Look& source = view.looks[static_cast<int>(Role::Source)];
        source.contrast = Contrast::Held;
        source.held[explorer.placeOn(StackAxis::Channel)] = limits;
        shareWindow(view, explorer.request().recipe);
    });
}

void shareWindow(ViewState& view, const Recipe& recipe)
{
    const Look& source = view.looks[static_cast<int>(Role::Source)];
    if (source.contrast != Contrast::Held || !keepsIntensities(recipe))
        return;
    Look& result = view.looks[static_cast<int>(Role::Result)];
    result.contrast = Contrast::Held;
    result.held = source.held;
}

ViewState withSteadyLimits(const Explorer& explorer)
{
    ViewState view = explorer.view();
    for (Look& look : view.looks) {
        if (look.contrast == Contrast::Steady)
            look.held.clear();
    }
    Look& look = view.lookOf(rightSide);
    const auto frame = explorer.panes(rightSide).slice->peek();
    // A workspace opens on the whole recipe.
    if (look.contrast != Contrast::Steady || !frame || !explorer.isUpToDate()
        || !explorer.request().recipe.hasSteps() || explorer.workspace().selectedStep())
        return view;
    for (int i = 0; i < frame->channelCount(); ++i) {
        if (const Range<double> limits = frame->caption.limits[i];
            limits.low < limits.high && std::isfinite(limits.high - limits.low))
            look.held[frame->caption.channel + i] = limits;
    }
    return view;
}

SteadyLimits takeSteadyLimits(ViewState& saved)
{
    Look& look = saved.lookOf(rightSide);
    return look.contrast == Contrast::Steady ? std::exchange(look.held, {}) : SteadyLimits();
}

} // namespace slicewise
