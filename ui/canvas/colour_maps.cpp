#include "ui/canvas/colour_maps.h"

#include "gpu/display/frame.h"
#include <QFile>

#include <algorithm>
#include <cmath>
#include <span>

namespace slicewise {
namespace {

QColor colourAmong(std::span<const QColor> colours, double level)
{
    const double place = std::clamp(level, 0.0, 1.0) * static_cast<double>(colours.size() - 1);
    const std::size_t below = std::min(static_cast<std::size_t>(place), colours.size() - 2);
    const auto between = [&](float (QColor::*part)() const noexcept) {
        return std::lerp((colours[below].*part)(), (colours[below + 1].*part)(),
                         static_cast<float>(place - double(below)));
    };
    return QColor::fromRgbF(between(&QColor::redF), between(&QColor::greenF),
                            between(&QColor::blueF));
}

std::vector<ColourMap> readMaps()
{
    std::vector<ColourMap> maps;
    QFile file(":/colour_maps.txt");
    for (file.open(QIODevice::ReadOnly); !file.atEnd();) {
        const QList<QByteArray> words = file.readLine().trimmed().split(' ');
        if (words[0] == "#")
            continue;
        std::vector<QColor> given;
        for (const QByteArray& word : words.mid(1))
            given.emplace_back(word.toUInt(nullptr, 16));
        ColourMap& map = maps.emplace_back(ColourMap{words[0].toStdString(), {}});
        for (std::size_t i = 0; i < map.colours.size(); ++i)
            map.colours[i] = colourAmong(given, double(i) / double(map.colours.size() - 1));
    }
    return maps;
}

} // namespace

QColor ColourMap::at(double level) const
{
    return colourAmong(colours, level);
}

const std::vector<ColourMap>& allColourMaps()
{
    static const std::vector<ColourMap> maps = readMaps();
    return maps;
}

const ColourMap& colourMapNamed(const std::string& name)
{
    const auto found = std::ranges::find(allColourMaps(), name, &ColourMap::name);
    return found == allColourMaps().end() ? allColourMaps().front() : *found;
}

} // namespace slicewise
