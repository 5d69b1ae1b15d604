#pragma once

#include "gpu/trace/tally.h"
#include "gpu/trace/watch_report.h"

namespace slicewise::watch {

struct Circumstances {
    Kind kind;
    const Tally& tally;
    const Origin& origin;
    const Origin& download; // Of a round trip.
    bool isChangedOnHost;
};

// One sentence that says what to change, in the terms of the user's language.
std::string adviceFor(const Circumstances& circumstances);

// "loop.cu:42", or without lines "main".
std::string shortPlaceText(const Place& place);

} // namespace slicewise::watch
