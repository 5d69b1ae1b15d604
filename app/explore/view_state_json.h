#pragma once

#include "app/explore/view_state.h"
#include "app/report/json_field.h"

#include <QJsonObject>

namespace slicewise {

// The colour maps of resources/colour_maps.txt, by their places in that file.
inline constexpr Names<int, 9> colourMapNames{{{
    {0, "grey", {"gray"}},
    {1, "inverted"},
    {2, "viridis"},
    {3, "magma"},
    {4, "inferno"},
    {5, "blue-red"},
    {6, "green"},
    {7, "magenta"},
    {8, "cyan"},
}}};

QJsonObject viewStateJson(const ViewState& view);

// What is left out keeps its default. Throws an Error for what is wrong or unknown.
ViewState viewStateFrom(const JsonField& json);

} // namespace slicewise
