#include "app/formats/zarr/zarr_array.h"

#include "app/formats/arrays/numpy_type.h"

#include <QFloat16>
#include <QJsonArray>
#include <QRegularExpression>
#include <fmt/format.h>

#include <bit>
#include <cmath>
#include <numeric>

namespace slicewise {
namespace {

constexpr std::size_t mostAxes = 32;
constexpr double mostChunkBytes = 2.0 * (1 << 30);
constexpr double mostChunksInShard = 1 << 24;

// Version 3 names a thing with a string, or with an object that also has its configuration.
QString nameIn(const QJsonValue& json)
{
    return json.toString(json["name"].toString());
}

double volumeOf(const Extents& lengths)
{
    return std::accumulate(lengths.begin(), lengths.end(), 1.0, std::multiplies());
}

std::uint64_t bitsOfFill(const QJsonValue& json, const StoredType& type)
{
    if (const QString text = json.toString(); text.startsWith("0x"))
        return text.toULongLong(nullptr, 0);
    const double value = json.isBool() ? json.toBool() : zarrNumber(json).value_or(0);
    if (type.kind != StoredType::Kind::Float)
        return value >= 0x1p63 ? (value < 0x1p64 ? std::uint64_t(value) : UINT64_MAX)
                               : json.toInteger(json.toBool());
    if (type.bits == 16)
        return std::bit_cast<std::uint16_t>(qfloat16(static_cast<float>(value)));
    return type.bits == 32 ? std::bit_cast<std::uint32_t>(static_cast<float>(value))
                           : std::bit_cast<std::uint64_t>(value);
}

class ArrayParser {
public:
    ArrayParser(ZarrArray& array, const ZarrNode& node)
        : m_array(array), m_file(*array.metadataFile), m_json(node.metadata())
    {
        array.shape = extentsFrom(m_json["shape"]);
        if (array.shape.empty() || array.shape.size() > mostAxes)
            m_file.fail("its shape is not a list of 1 to 32 lengths");
        m_order.resize(array.shape.size());
        std::iota(m_order.begin(), m_order.end(), 0);
        node.isVersion3() ? parseVersion3() : parseVersion2();
        if (array.separator != "." && array.separator != "/")
            m_file.fail("the separator of its chunks' names is neither . nor /");
        if (volumeOf(array.chunk) * double(array.valueBytes()) > mostChunkBytes)
            m_file.fail(fmt::format("its chunks are {}, and one can take 2 GiB",
                                    fmt::join(array.chunk, " x ")));

        array.chunkStrides.resize(m_order.size());
        for (std::uint64_t i = m_order.size(), stride = 1; i-- > 0;
             stride *= array.chunk[m_order[i]])
            array.chunkStrides[m_order[i]] = stride;
        const std::uint64_t bits = bitsOfFill(m_json["fill_value"], array.type);
        std::memcpy(array.fill.data(), &bits, sizeof bits);
        if (array.type.isSwapped)
            std::reverse(array.fill.begin(), array.fill.begin() + array.valueBytes());
    }

private:
    Extents gridFrom(const QJsonValue& json) const
    {
        Extents lengths = extentsFrom(json);
        if (lengths.size() != m_array.shape.size() || std::ranges::count(lengths, 0) > 0)
            m_file.fail("its chunks do not have a length for each axis");
        return lengths;
    }

    [[noreturn]] void refuse(const char* kind, const QString& name) const
    {
        m_file.fail(fmt::format("its {} \"{}\" is not supported", kind, name.toStdString()));
    }

    ZarrDecoder decoderFor(const QString& name, const QJsonObject& settings) const
    {
        constexpr std::size_t mostCodecs = 16;
        if (m_array.codecs.size() == mostCodecs)
            m_file.fail("it lists more than 16 codecs");
        const QString own = QString(name).remove(QRegularExpression("^numcodecs\\."));
        const QString filtered = settings["dtype"].toString().replace('|', '<');
        const QString usual = QString::fromStdString(numpyNameOf(*m_array.type.pixelType()));
        const bool isOfOtherType = own == "delta" && filtered != QString(usual).replace('|', '<')
                                   && filtered != m_json["data_type"].toString();
        ZarrDecoder decoder = zarrDecoderFor(own, settings, m_array.type);
        if (!decoder || isOfOtherType)
            refuse("codec", name);
        return decoder;
    }

    void parseVersion2()
    {
        const QJsonValue name = m_json["dtype"];
        m_array.type = numpyTypeNamed(name.isArray() ? "[" : name.toString().toStdString(), m_file);
        m_array.chunk = m_array.perFile = gridFrom(m_json["chunks"]);
        m_array.separator = m_json["dimension_separator"].toString(".").toStdString();
        if (const QString order = m_json["order"].toString("C"); order == "F")
            std::ranges::reverse(m_order);
        else if (order != "C")
            refuse("order", order);
        QJsonArray codecs = m_json["filters"].toArray();
        if (!m_json["compressor"].isNull() && !m_json["compressor"].isUndefined())
            codecs.append(m_json["compressor"]);
        for (const QJsonValue codec : std::as_const(codecs))
            m_array.codecs.push_back(decoderFor(codec["id"].toString(), codec.toObject()));
    }

    void parseVersion3()
    {
        static const QRegularExpression number(R"(^(?:bool|([uif])(?:int|nt|loat)(8|16|32|64))$)");
        const QString name = nameIn(m_json["data_type"]);
        const auto found = number.match(name);
        if (!found.hasMatch() && !name.startsWith("complex"))
            refuse("type", name);
        const QString bytes = QString::number(found.captured(2).toInt() / 8);
        m_array.type =
            numpyTypeNamed(name == "bool" ? "b1" : (name.left(1) + bytes).toStdString(), m_file);

        if (const QString grid = nameIn(m_json["chunk_grid"]); grid != "regular")
            refuse("grid of chunks", grid);
        m_array.chunk = m_array.perFile =
            gridFrom(m_json["chunk_grid"]["configuration"]["chunk_shape"]);
        if (const QJsonArray others = m_json["storage_transformers"].toArray(); !others.empty())
            refuse("storage transformer", nameIn(others[0]));
        const QJsonValue keys = m_json["chunk_key_encoding"];
        if (nameIn(keys) != "default" && nameIn(keys) != "v2")
            refuse("naming of chunks", nameIn(keys));
        const bool isDefault = nameIn(keys) == "default";
        m_array.separator =
            keys["configuration"]["separator"].toString(isDefault ? "/" : ".").toStdString();
        m_array.keyPrefix = isDefault ? "c" + m_array.separator : "";

        QJsonArray codecs = m_json["codecs"].toArray();
        if (codecs.size() == 1 && nameIn(codecs[0]) == "sharding_indexed") {
            const QJsonValue sharding = std::as_const(codecs)[0]["configuration"];
            parseSharding(sharding);
            codecs = sharding["codecs"].toArray();
        }
        for (const QJsonValue codec : std::as_const(codecs))
            addCodec(nameIn(codec), codec["configuration"].toObject());
    }

    void parseSharding(const QJsonValue& sharding)
    {
        m_array.chunk = gridFrom(sharding["chunk_shape"]);
        for (std::size_t axis = 0; axis < m_array.chunk.size(); ++axis) {
            if (m_array.perFile[axis] % m_array.chunk[axis] != 0)
                m_file.fail("its chunks do not divide its shards");
        }
        if (!(volumeOf(m_array.perFile) / volumeOf(m_array.chunk) <= mostChunksInShard))
            m_file.fail("its shards claim more than 16,777,216 chunks each");
        ShardIndex& index = m_array.index.emplace();
        index.isFirst = sharding["index_location"] == "start";
        for (const QJsonValue codec : sharding["index_codecs"].toArray()) {
            if (nameIn(codec) == "bytes")
                index.isBigEndian = codec["configuration"]["endian"] == "big";
            else if (nameIn(codec) == "crc32c")
                index.codecs.push_back(decoderFor("crc32c", {}));
            else
                refuse("codec of a shard's index", nameIn(codec));
        }
    }

    void addCodec(const QString& name, const QJsonObject& settings)
    {
        if (name == "bytes" || name == "endian") {
            m_array.type.isSwapped = settings["endian"] == "big" && m_array.type.bits > 8;
            if (m_array.type.isSwapped && !m_array.codecs.empty())
                m_file.fail("it has filters on big-endian values, which is not supported");
        } else if (name == "transpose") {
            Extents order = extentsFrom(settings["order"]);
            if (!std::ranges::is_permutation(order, m_order) || !m_array.codecs.empty())
                m_file.fail("its transpose is no order of its axes, or follows a filter");
            for (std::uint64_t& axis : order)
                axis = m_order[axis];
            m_order = order;
        } else if (name == "sharding_indexed") {
            m_file.fail("its shards lie within shards or other codecs, which is not supported");
        } else {
            m_array.codecs.push_back(decoderFor(name, settings));
        }
    }

    ZarrArray& m_array;
    const InputFile& m_file;
    const QJsonObject m_json;
    Extents m_order; // The array's axes as a chunk stores them, from the slowest.
};

} // namespace

ZarrArray::ZarrArray(const ZarrNode& node) : folder(node.folder())
{
    if (!node.isArray())
        node.fail("it is a group, where its store's metadata names an array");
    metadataFile = std::make_shared<const InputFile>(node.files()[0]);
    const ArrayParser parsed(*this, node);
}

std::string ZarrArray::pathOf(const Extents& place) const
{
    return folder / fmt::format("{}{}", keyPrefix, fmt::join(place, separator));
}

Extents extentsFrom(const QJsonValue& json)
{
    Extents lengths;
    for (const QJsonValue length : json.toArray()) {
        if (length.toInteger(-1) < 0)
            return {};
        lengths.push_back(length.toInteger());
    }
    return lengths;
}

std::optional<double> zarrNumber(const QJsonValue& json)
{
    if (json == "NaN")
        return NAN;
    if (json == "Infinity" || json == "-Infinity")
        return json == "Infinity" ? INFINITY : -INFINITY;
    return json.isDouble() ? std::optional(json.toDouble()) : std::nullopt;
}

} // namespace slicewise
