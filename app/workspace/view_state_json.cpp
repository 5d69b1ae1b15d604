#include "app/workspace/view_state_json.h"

#include "app/workspace/qt_text.h"
#include "gpu/options/recipe_options.h"

#include <QJsonArray>

#include <algorithm>

namespace slicewise {
namespace {

struct Switch {
    const char* key;
    bool ViewState::*field;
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
};

constexpr std::array numbers{
    Number{"wipe", &ViewState::wipe, 0, 1},
    Number{"clipped_percent", &ViewState::clippedPercent, 0, 25},
    Number{"frames_per_second", &ViewState::framesPerSecond, 0.1, 1000},
    Number{"zoom", &ViewState::zoom, 1e-4, 1e9},
};

QJsonArray pointJson(Point point)
{
    return {point.x, point.y};
}

Point pointFrom(const QJsonValue& json, Point absent)
{
    return {std::clamp(json[0].toDouble(absent.x), 0.0, 1.0),
            std::clamp(json[1].toDouble(absent.y), 0.0, 1.0)};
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

void readLook(const QJsonObject& json, Look& look)
{
    look.contrast =
        contrastNames.find(json["contrast"].toString().toStdString()).value_or(look.contrast);
    look.gamma = std::clamp(json["gamma"].toDouble(look.gamma), leastGamma, mostGamma);
    look.colourMap = json["colour_map"].toString(qt(look.colourMap)).toStdString();
    const QJsonObject held = json["limits"].toObject();
    for (const QString& channel : held.keys())
        look.held[channel.toInt()] = {held[channel][0].toDouble(), held[channel][1].toDouble(1)};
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
    if (view.level > 0)
        json["level"] = view.level;
    for (const Switch& entry : switches)
        json[entry.key] = view.*entry.field;
    for (const Number& entry : numbers)
        json[entry.key] = view.*entry.field;
    return json;
}

ViewState viewStateFrom(const QJsonObject& json)
{
    ViewState view;
    view.plane = std::max(0, json["plane"].toInt());
    view.level = std::clamp(json["level"].toInt(), 0, mostLevels - 1);
    view.arrangement = arrangementNames.find(json["arrangement"].toString().toStdString())
                           .value_or(view.arrangement);
    if (json["pinned"].isString())
        view.pinned = parseRecipe(json["pinned"].toString().toStdString());
    view.crosshair = pointFrom(json["crosshair"], view.crosshair);
    view.line = {pointFrom(json["line"][0], view.line.from),
                 pointFrom(json["line"][1], view.line.to)};
    view.centre = pointFrom(json["centre"], view.centre);
    for (const auto& role : roleNames.entries)
        readLook(json["looks"][qt(std::string(role.name))].toObject(),
                 view.looks[static_cast<int>(role.value)]);
    for (const Switch& entry : switches)
        view.*entry.field = json[entry.key].toBool(view.*entry.field);
    for (const Number& entry : numbers)
        view.*entry.field =
            std::clamp(json[entry.key].toDouble(view.*entry.field), entry.least, entry.most);
    return view;
}

} // namespace slicewise
