#pragma once

#include "app/stream/export_plan.h"

namespace slicewise {

// What an output is made of.
struct Origin {
    const Input& input;
    const PlaneSource& source;
    const Recipe& recipe;
    const Destination& destination;
    bool fitsFloat32;
    Calibration calibration; // As the result of the whole stack would have it.
};

// What an output says about itself. The part is there if --part has cut it, and lacks its job.
std::optional<OutputRecord> recordFor(const Origin& origin, const OutputRequest& output,
                                      std::optional<PartRecord> part);

} // namespace slicewise
