#include "app/formats/samples/samples.h"

#include "gpu/core/arithmetic.h"
#include "gpu/core/error.h"
#include "gpu/core/number_text.h"
#include "gpu/core/typed_text.h"

#include <fmt/core.h>

#include <algorithm>
#include <numbers>

namespace slicewise {
namespace {

// Like a CT scan of a tube that holds a gyroid foam and three twisted rods.
class Phantom final : public PlaneSource {
public:
    Phantom() { info() = {"sample", {side, side, 1, PixelType::UInt16}, 64}; }

    void read(int index, const Plane& destination) const override
    {
        const double angle = 2 * std::numbers::pi * index / info().planes;
        std::array<Wave, side> waves;
        for (int i = 0; i < side; ++i)
            waves[i] = Wave(13 * coordinate(i));
        const Wave depth(angle + 0.7);
        const std::array rods{Wave(angle / 3), Wave((angle + 2 * std::numbers::pi) / 3),
                              Wave((angle + 4 * std::numbers::pi) / 3)};

        for (int row = 0; row < side; ++row) {
            for (int column = 0; column < side; ++column) {
                const double x = coordinate(column);
                const double y = coordinate(row);
                const double radius = std::sqrt(x * x + y * y);
                const double gyroid = waves[column].sine * waves[row].cosine
                                      + waves[row].sine * depth.cosine
                                      + depth.sine * waves[column].cosine;
                double value = 0.12 + (0.58 - 0.25 * radius) * inside(std::abs(gyroid) / 15, 0.024);
                for (const Wave& rod : rods) {
                    const double dx = x - 0.46 * rod.cosine;
                    const double dy = y - 0.46 * rod.sine;
                    const double distance = std::sqrt(dx * dx + dy * dy);
                    value = std::lerp(value, 0.12, inside(distance, 0.17));
                    value = std::lerp(value, 0.9 - 2 * distance, inside(distance, 0.12));
                }
                value = std::lerp(0.62, value, inside(radius, 0.86)) * inside(radius, 0.93);
                destination.row<std::uint16_t>(row)[column] =
                    convertPixel<std::uint16_t>(65535 * value);
            }
        }
    }

private:
    static constexpr int side = 256;

    struct Wave {
        explicit Wave(double angle = 0) : sine(std::sin(angle)), cosine(std::cos(angle)) { }
        double sine;
        double cosine;
    };

    static double coordinate(int pixel) { return (2 * pixel + 1.0) / side - 1; }

    // From 1 to 0 over three pixels, as the distance passes the limit.
    static double inside(double distance, double limit)
    {
        const double t = std::clamp(0.5 + (limit - distance) * side / 6, 0.0, 1.0);
        return t * t * (3 - 2 * t);
    }
};

// Uniform over an integer type's whole range, or from 0 up to 1. Each value is a function of its
// position (SplitMix64), so planes can be read in any order.
class Noise final : public PlaneSource {
public:
    Noise(const Shape& shape, int planes) { info() = {"sample", shape, planes}; }

    void read(int index, const Plane& destination) const override
    {
        const Shape& shape = info().shape;
        visitType(shape.type, [&](auto pixel) {
            using T = decltype(pixel);
            std::uint64_t position = index * shape.elements();
            for (int y = 0; y < shape.height; ++y)
                std::generate_n(destination.row<T>(y), shape.width,
                                [&] { return at<T>(++position); });
        });
    }

private:
    template <class T>
    static T at(std::uint64_t position)
    {
        std::uint64_t bits = position * 0x9E3779B97F4A7C15;
        bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9;
        bits = (bits ^ bits >> 27) * 0x94D049BB133111EB;
        bits ^= bits >> 31;
        constexpr int digits = std::numeric_limits<T>::digits;
        if constexpr (std::is_floating_point_v<T>)
            return static_cast<T>(bits >> (64 - digits)) / static_cast<T>(1ULL << digits);
        else
            return static_cast<T>(bits);
    }
};

// The grids of a multigrid code, each with one field of ripples and a disc. No two rows of them
// have the same pitch, and the largest does not come first.
class Ragged final : public PlaneSource {
public:
    Ragged()
    {
        info() = {"sample", shape(0), static_cast<int>(widths.size())};
        info().isRagged = true;
    }

    Shape shape(int index) const override
    {
        return {widths.at(index), widths.at(index) * 3 / 4, 1, PixelType::Float64};
    }

    void read(int index, const Plane& destination) const override
    {
        const Shape own = shape(index);
        for (int row = 0; row < own.height; ++row) {
            for (int column = 0; column < own.width; ++column) {
                const double x = (column + 0.5) / own.width;
                const double y = (row + 0.5) / own.width;
                const double near = std::hypot(x - 0.35, y - 0.3);
                const double far = std::hypot(x - 0.7, y - 0.45);
                destination.row<double>(row)[column] =
                    std::cos(50 * near) * std::exp(-3 * near)
                    + std::cos(36 * far + 0.5 * index) * std::exp(-3 * far) + (far < 0.12 ? 1 : 0);
            }
        }
    }

private:
    static constexpr std::array widths{513, 1025, 771, 641, 451, 385, 323, 257, 195, 129, 67, 33};
};

NewSource openNoise(std::string_view size, std::string_view typeName)
{
    const auto sides = typedSides(size, std::numeric_limits<int>::max());
    const auto type = pixelTypeNames.find(typeName);
    if (sides.size() != 3 || !type)
        return nullptr;
    if (std::max(sides[0], sides[1]) > maxSide)
        return nullptr;
    return std::make_shared<Noise>(Shape{sides[0], sides[1], 1, *type}, sides[2]);
}

} // namespace

NewSource openSample(std::string_view name)
{
    if (isWord(name, "phantom"))
        return std::make_shared<Phantom>();
    if (isWord(name, "ragged"))
        return std::make_shared<Ragged>();
    const auto parts = splitText(name, ":");
    if (isWord(parts[0], "noise") && parts.size() <= 3) {
        if (NewSource noise = openNoise(parts.size() > 1 ? parts[1] : "100x100x1000",
                                        parts.size() > 2 ? parts[2] : "float64"))
            return noise;
    }
    throw UsageError(
        fmt::format("There is no sample \"sample:{}\". Use sample:phantom, sample:ragged or "
                    "sample:noise:WxHxN:TYPE, with sides from 1 to {} and a TYPE of {}.",
                    name, maxSide, pixelTypeNames.joined(", ")));
}

} // namespace slicewise
