#include "app/explore/view_state_json.h"

#include "app/report/qt_text.h"
#include "gpu/core/number_text.h"
#include "gpu/recipe/flags.h"

#include <QJsonArray>

namespace slicewise {
namespace {

struct Switch {
    const char* key;
    bool ViewState::*field;
    bool isLeftOutIfOff = false;
};

struct Number {
    const char* key;
    double ViewState::*field;
    double least;
    double most;
};

constexpr std::array switches{
    Switch{"difference", &ViewState::showsDifference},
    Switch{"composite", &ViewState::isComposite},
    Switch{"orthogonal_views", &ViewState::showsSections},
    Switch{"profile", &ViewState::showsProfile},
    Switch{"values", &ViewState::showsValues},
    Switch{"scale_bar", &ViewState::showsScaleBar},
    Switch{"drop_frames", &ViewState::dropsFrames},
    Switch{"measure_result", &ViewState::measuresResult, true},
    Switch{"measure_along_z", &ViewState::measuresAlongZ, true},
};

constexpr std::array numbers{
    Number{"wipe", &ViewState::wipe, 0, 1},
    Number{"clipped_percent", &ViewState::clippedPercent, 0, 25},
    Number{"frames_per_second", &ViewState::framesPerSecond, 0.1, 1000},
    Number{"zoom", &ViewState::zoom, 1e-6, 1e9},
};

QJsonArray pointJson(Point point)
{
    return {point.x, point.y};
}

Point pointFrom(const JsonField& json)
{
    const std::vector<JsonField> axes = json.items(2);
    return {axes[0].number(0, 1), axes[1].number(0, 1)};
}

QJsonObject lookJson(const Look& look)
{
    QJsonObject held;
    for (const auto& [channel, limits] : look.held)
        held[QString::number(channel)] = QJsonArray{limits.low, limits.high};
    return {{"contrast", qt(contrastNames.nameOf(look.contrast))},
            {"limits", held},
            {"gamma", look.gamma},
            {"colour_map", qt(look.colourMap)}};
}

std::string colourMapFrom(const JsonField& json)
{
    return colourMapNames.nameOf(json.choice(colourMapNames));
}

int channelNamed(const std::string& key, const JsonField& json)
{
    const int channel = parseNumber<int>(key).value_or(-1);
    if (channel < 0)
        json.fail("is not the number of a channel");
    return channel;
}

void addChannels(QJsonObject& json, const ViewState& view)
{
    QJsonArray hidden;
    std::ranges::copy(view.hiddenChannels, std::back_inserter(hidden));
    if (!hidden.isEmpty())
        json["hidden_channels"] = hidden;
    QJsonObject colours;
    for (const auto& [channel, colour] : view.channelColours)
        colours[QString::number(channel)] = qt(colourText(colour));
    if (!colours.isEmpty())
        json["channel_colours"] = colours;
}

void readChannels(const JsonField& json, ViewState& view)
{
    for (const JsonField& channel : json["hidden_channels"].itemsIfThere())
        view.hiddenChannels.insert(channel.whole(0, std::numeric_limits<int>::max()));
    for (const std::string& key : json["channel_colours"].keys()) {
        const JsonField text = json["channel_colours"][key];
        const auto colour = parseColour(text.text());
        if (!colour)
            text.fail("is no colour such as #FF8000");
        view.channelColours[channelNamed(key, text)] = *colour;
    }
}

QJsonArray regionsJson(const std::vector<DrawnRegion>& regions)
{
    QJsonArray json;
    for (const DrawnRegion& region : regions) {
        QJsonArray points;
        for (const QPointF point : region.points)
            points.append(QJsonArray{point.x(), point.y()});
        json.append(QJsonObject{{"shape", qt(regionKindNames.nameOf(region.kind))},
                                {"name", qt(region.name)},
                                {"points", points}});
    }
    return json;
}

DrawnRegion regionFrom(const JsonField& json)
{
    json.refuseKeysBut({"shape", "name", "points"});
    DrawnRegion region{json["shape"].choice(regionKindNames), json["name"].text(), {}};
    const bool isPolygon = region.kind == RegionKind::Polygon;
    for (const JsonField& point : isPolygon ? json["points"].items() : json["points"].items(2)) {
        const std::vector<JsonField> axes = point.items(2);
        region.points << QPointF(axes[0].number(0, maxSide), axes[1].number(0, maxSide));
    }
    if (isPolygon && region.points.size() < 3)
        json["points"].fail("must be three or more");
    return region;
}

void readLook(const JsonField& json, Look& look)
{
    json.refuseKeysBut({"contrast", "gamma", "colour_map", "limits"});
    if (json["contrast"].isThere())
        look.contrast = json["contrast"].choice(contrastNames);
    if (json["gamma"].isThere())
        look.gamma = json["gamma"].number(leastGamma, mostGamma);
    if (json["colour_map"].isThere())
        look.colourMap = colourMapFrom(json["colour_map"]);
    for (const std::string& key : json["limits"].keys()) {
        const JsonField held = json["limits"][key];
        const int channel = channelNamed(key, held);
        constexpr double any = std::numeric_limits<double>::max();
        const std::vector<JsonField> ends = held.items(2);
        look.held[channel] = {ends[0].number(-any, any), ends[1].number(-any, any)};
    }
}

void readLooks(const JsonField& json, ViewState& view)
{
    std::vector<std::string_view> roles;
    for (const auto& role : roleNames.entries) {
        readLook(json[role.name], view.looks[static_cast<int>(role.value)]);
        roles.push_back(role.name);
    }
    json.refuseKeysBut(roles);
}

void readPoints(const JsonField& json, ViewState& view)
{
    if (json["crosshair"].isThere())
        view.crosshair = pointFrom(json["crosshair"]);
    if (json["centre"].isThere())
        view.centre = pointFrom(json["centre"]);
    if (json["line"].isThere()) {
        const std::vector<JsonField> ends = json["line"].items(2);
        view.line = {pointFrom(ends[0]), pointFrom(ends[1])};
    }
}

} // namespace

QJsonObject viewStateJson(const ViewState& view)
{
    QJsonObject looks;
    for (const auto& role : roleNames.entries)
        looks[qt(std::string(role.name))] = lookJson(view.looks[static_cast<int>(role.value)]);
    QJsonObject json{
        {"plane", view.plane},
        {"arrangement", qt(arrangementNames.nameOf(view.arrangement))},
        {"pinned", view.pinned ? QJsonValue(qt(optionText(*view.pinned))) : QJsonValue()},
        {"crosshair", pointJson(view.crosshair)},
        {"line", QJsonArray{pointJson(view.line.from), pointJson(view.line.to)}},
        {"centre", pointJson(view.centre)},
        {"looks", looks},
    };
    addChannels(json, view);
    if (!view.regions.empty())
        json["regions"] = regionsJson(view.regions);
    if (view.level > 0)
        json["level"] = view.level;
    if (view.withinSlice != ViewState().withinSlice)
        json["within_slice"] = view.withinSlice;
    for (const Switch& entry : switches) {
        if (view.*entry.field || !entry.isLeftOutIfOff)
            json[entry.key] = view.*entry.field;
    }
    for (const Number& entry : numbers)
        json[entry.key] = view.*entry.field;
    return json;
}

ViewState viewStateFrom(const JsonField& json)
{
    ViewState view;
    if (json["plane"].isThere())
        view.plane = json["plane"].whole(0, std::numeric_limits<int>::max());
    if (json["level"].isThere())
        view.level = json["level"].whole(0, mostLevels - 1);
    if (json["within_slice"].isThere())
        view.withinSlice = json["within_slice"].number(0, 1);
    if (json["arrangement"].isThere())
        view.arrangement = json["arrangement"].choice(arrangementNames);
    if (json["pinned"].isThere() && !json["pinned"].isNull())
        view.pinned = parseRecipe(json["pinned"].text());
    readPoints(json, view);
    readChannels(json, view);
    for (const JsonField& region : json["regions"].itemsIfThere())
        view.regions.push_back(regionFrom(region));
    readLooks(json["looks"], view);
    std::vector<std::string_view> known{
        "plane",     "level", "arrangement",  "pinned",          "centre",          "line",
        "crosshair", "looks", "within_slice", "hidden_channels", "channel_colours", "regions"};
    for (const Switch& entry : switches) {
        if (json[entry.key].isThere())
            view.*entry.field = json[entry.key].flag();
        known.emplace_back(entry.key);
    }
    for (const Number& entry : numbers) {
        if (json[entry.key].isThere())
            view.*entry.field = json[entry.key].number(entry.least, entry.most);
        known.emplace_back(entry.key);
    }
    json.refuseKeysBut(known);
    return view;
}

} // namespace slicewise
