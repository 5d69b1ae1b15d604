#include "app/formats/hdf5/hdf5_attributes.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QRegularExpression>

namespace slicewise {
namespace {

std::size_t countIn(const Hdf5Handle& attribute)
{
    const Hdf5Handle space(H5Aget_space(attribute.get()));
    return std::max<hssize_t>(0, H5Sget_simple_extent_npoints(space.get()));
}

// netCDF names its dimensions so.
QStringList scaleNamesOf(hid_t dataSet)
{
    const Hdf5Handle attribute(H5Aopen(dataSet, "DIMENSION_LIST", H5P_DEFAULT));
    const Hdf5Handle type(H5Tvlen_create(H5T_STD_REF_OBJ));
    std::vector<hvl_t> lists(countIn(attribute));
    QStringList names;
    if (H5Aread(attribute.get(), type.get(), lists.data()) < 0)
        return names;
    for (const hvl_t& list : lists) {
        std::array<char, 256> name{};
        if (list.len > 0)
            H5Rget_name(dataSet, H5R_OBJECT, list.p, name.data(), name.size());
        names << QString(name.data()).section('/', -1);
        H5free_memory(list.p);
    }
    return names;
}

// As VIGRA and ilastik write them.
QStringList axisTagsOf(hid_t dataSet)
{
    QStringList keys;
    const QJsonArray tags =
        QJsonDocument::fromJson(textIn(dataSet, "axistags").toUtf8())["axes"].toArray();
    for (const QJsonValue tag : tags)
        keys << tag["key"].toString();
    return keys;
}

char letterOfLabel(const QString& label)
{
    constexpr std::array<std::pair<char, const char*>, 6> words{{
        {'x', "x|width|col(umn)?|lon(gitude)?"},
        {'y', "y|height|row|lat(itude)?"},
        {'z', "z|depth|slice|plane|level"},
        {'t', "t|time(point)?|frame"},
        {'c', "c|ch|channel|band|wavelength"},
        {'s', "s|rgba?"},
    }};
    for (const auto& [letter, pattern] : words) {
        if (label.toLower().contains(
                QRegularExpression(QString(R"(^(%1)s?($|[^a-z]))").arg(pattern))))
            return letter;
    }
    return '?';
}

} // namespace

QStringList textsIn(hid_t object, const char* attribute)
{
    const Hdf5Handle opened(H5Aopen(object, attribute, H5P_DEFAULT));
    const Hdf5Handle type(H5Aget_type(opened.get()));
    QStringList texts;
    if (!type.isValid() || H5Tget_class(type.get()) != H5T_STRING)
        return texts;
    if (H5Tis_variable_str(type.get()) > 0) {
        std::vector<char*> pointers(countIn(opened));
        H5Aread(opened.get(), type.get(), pointers.data());
        for (char* text : pointers) {
            texts << text;
            H5free_memory(text);
        }
        return texts;
    }
    const std::size_t length = H5Tget_size(type.get());
    std::string bytes(length * countIn(opened), '\0');
    H5Aread(opened.get(), type.get(), bytes.data());
    for (std::size_t at = 0; at < bytes.size(); at += length)
        texts << bytes.substr(at, length).c_str();
    return texts;
}

QString textIn(hid_t object, const char* attribute)
{
    return textsIn(object, attribute).join("");
}

std::vector<double> numbersIn(hid_t object, const char* attribute)
{
    const Hdf5Handle opened(H5Aopen(object, attribute, H5P_DEFAULT));
    std::vector<double> numbers(countIn(opened));
    if (H5Aread(opened.get(), H5T_NATIVE_DOUBLE, numbers.data()) < 0)
        numbers.clear();
    return numbers;
}

std::string statedAxesOf(hid_t dataSet, std::size_t rank)
{
    if (const QString interlace = textIn(dataSet, "INTERLACE_MODE"); !interlace.isEmpty())
        return interlace == "INTERLACE_PLANE" ? "syx" : "yxs";
    const QStringList letterByLetter = textIn(dataSet, "axes").split("", Qt::SkipEmptyParts);
    for (const QStringList& labels : {textsIn(dataSet, "DIMENSION_LABELS"), axisTagsOf(dataSet),
                                      scaleNamesOf(dataSet), letterByLetter}) {
        std::string letters;
        for (const QString& label : labels)
            letters += letterOfLabel(label);
        if (letters.size() != rank || letters.find_first_not_of('?') == std::string::npos)
            continue;
        // Of the axes without a known name, the last are columns and rows, and the others slices.
        for (const char needed : {'x', 'y'}) {
            if (const std::size_t last = letters.rfind('?');
                letters.find(needed) == std::string::npos && last != std::string::npos)
                letters[last] = needed;
        }
        std::ranges::replace(letters, '?', 'z');
        return letters;
    }
    return {};
}

} // namespace slicewise
