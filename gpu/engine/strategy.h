#pragma once

#include "gpu/core/device.h"

#include <span>
#include <string>
#include <vector>

namespace slicewise {

struct Recipe;

enum class Allocation { EveryIteration, Pool, DefaultPool, Once };
enum class Residence { Host, Device, DeviceIfItFits };

enum class Arrays {
    Shared,   // The slices pass through the same few buffers.
    Separate, // Each is a grid with arrays of its own, as in a multigrid code.
    InOneSlab,
};

// How kernels find the arrays of grids.
enum class Addressing { Arguments, Table, TableInOneLaunch };

// How the loop over slices treats memory. One loop reads it, so racers differ only in these
// fields. Nothing tests the name.
struct Strategy {
    std::string name;
    std::string summary; // What it does, for a tooltip. It is never shown in place of the name.
    Allocation allocation = Allocation::Once;
    bool downloads = false; // Each slice's result, or the running total, is copied to the host.
    bool pinned = false;
    bool waits = true; // The host waits for each slice before it starts the next.
    int inFlight = 1;  // Above 1, copies have queues of their own and overlap compute.
    Residence input = Residence::Host;
    bool graph = false;
    bool fused = false;
    bool batched = false;
    Layout layout = Layout::Pitched;
    bool readsBack = false; // Pictures reach the screen through the host. No part of the loop.
    Arrays arrays = Arrays::Shared;
    Addressing addressing = Addressing::Arguments;

    bool holdsGrids() const { return arrays != Arrays::Shared; }
    bool operator==(const Strategy&) const = default;
};

// Each changes the one before it in one way.
std::span<const Strategy> allStrategies();

// The ways to keep grids of different sizes on the device.
std::span<const Strategy> gridStrategies();

// gridStrategies() if this one holds grids, and otherwise allStrategies().
std::span<const Strategy> familyOf(const Strategy& strategy);

// A sentence, or nothing if the device can run it.
std::string whyUnsupported(const Strategy& strategy, const Capabilities& device);

// A sentence, or nothing if the strategy can run every step.
std::string whyDeclined(const Strategy& strategy, const Recipe& recipe);

// Those of allStrategies() that the device can run.
std::vector<Strategy> strategiesFor(const Capabilities& device);

// One of either family, perhaps with knobs turned: "preallocated+host=pinned". Throws UsageError.
Strategy strategyNamed(std::string_view name);

// One field of a strategy, as users see it.
struct Knob {
    struct Setting {
        const char* name;
        const char* title;
    };

    const char* name;
    const char* title;
    std::vector<Setting> settings;
    int (*get)(const Strategy&);
    void (*set)(Strategy&, int);
};

std::span<const Knob> allKnobs();

// The strategy with one knob turned, named after the closest of its family.
Strategy turned(Strategy strategy, const Knob& knob, int setting);

} // namespace slicewise
