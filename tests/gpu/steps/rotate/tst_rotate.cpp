#include "tests/gpu/steps/keys_cubic.h"
#include "tests/support/environment.h"
#include "tests/support/stacks.h"

#include <numbers>

using namespace slicewise;
using namespace slicewise::test;

namespace {

Image turned(const Image& image, double degrees, const std::string& method, bool isLoose)
{
    const double c = std::cos(degrees * std::numbers::pi / 180);
    const double s = std::sin(degrees * std::numbers::pi / 180);
    const auto side = [&](int along, int across) {
        return isLoose ? static_cast<int>(std::ceil(along * std::abs(c) + across * std::abs(s)))
                       : along;
    };
    const auto weight = [&](double distance) {
        return method == "nearest"    ? distance >= -0.5 && distance < 0.5
               : method == "bilinear" ? std::max(0.0, 1 - std::abs(distance))
                                      : keysCubic(distance);
    };
    Image result(side(image.width, image.height), side(image.height, image.width), image.samples,
                 image.type);
    for (int i = 0; i < std::ssize(result.values); ++i) {
        const int pixel = i / image.samples;
        const int row = pixel / result.width;
        const double right = pixel % result.width - (result.width - 1) / 2.0;
        const double up = (result.height - 1) / 2.0 - row;
        const double u = (image.width - 1) / 2.0 + (right * c + up * s);
        const double v = (image.height - 1) / 2.0 - (up * c - right * s);
        double sum = 0;
        for (int y = std::max(0, int(v) - 2); y < std::min(image.height, int(v) + 3); ++y) {
            for (int x = std::max(0, int(u) - 2); x < std::min(image.width, int(u) + 3); ++x)
                sum += weight(u - x) * weight(v - y) * image.at(x, y, i % image.samples);
        }
        result.values[i] = sum;
    }
    return reference::convert(result, image.type);
}

double boundFor(const Image& image)
{
    return reference::isInteger(image.type)
               ? 1
               : (image.type == "float32" ? 1e-5 : 1e-12) * largestFinite(image);
}

} // namespace

class TestRotate : public QObject {
    Q_OBJECT

    std::unique_ptr<Device> m_device;

private slots:
    void initTestCase() { openOrSkip(m_device); }

    void itGivesAPublishedResultOfImrotate()
    {
        VERIFY_NO(
            bitDifference(run(*m_device, recipeOf("rotate(60, nearest, loose)"),
                              {parseImage("1 2 3; 2 0 1; 3 6 2")}),
                          {parseImage("0 0 0 0 0; 0 2 3 1 0; 0 1 0 2 0; 0 2 3 6 0; 0 0 0 0 0")}));
    }

    void quarterTurnsAreExactWithEveryMethod()
    {
        for (const char* type : {"float32", "float64"}) {
            const Stack plane{parseImage("1 nan -0; inf 5 0.1", type)};
            for (const std::string method : {"nearest", "bilinear", "bicubic"}) {
                const auto by = [&](const std::string& degrees) {
                    return run(
                        *m_device,
                        recipeOf(("rotate(" + degrees).append(", ").append(method) + ", loose)"),
                        plane);
                };
                const auto stored = [&](const char* text) {
                    return run(*m_device, Recipe(), {parseImage(text, type)});
                };
                VERIFY_NO(bitDifference(by("90"), stored("-0 0.1; nan 5; 1 inf")));
                VERIFY_NO(bitDifference(by("-180"), stored("0.1 5 inf; -0 nan 1")));
                VERIFY_NO(bitDifference(by("630"), stored("inf 1; 5 nan; 0.1 -0")));
                VERIFY_NO(bitDifference(by("720"), stored("1 nan -0; inf 5 0.1")));
            }
        }
    }

    void everyTypeAndMethodIsWithinItsBound()
    {
        int turn = 0;
        for (const auto& type : pixelTypeNames.entries) {
            for (const std::string method : {"nearest", "bilinear", "bicubic"}) {
                const double degrees = 47.3 * ++turn - 500;
                const Image plane =
                    noise({67 + turn, 45, turn % 4 == 0 ? 3 : 1, type.value}, 1, turn)[0];
                const bool isLoose = turn % 2 == 0;
                const Recipe recipe = recipeOf("rotate(" + std::to_string(degrees) + ", " + method
                                               + (isLoose ? ", loose)" : ")"));
                const Image expected =
                    turned(plane, recipe.steps[0].number("degrees"), method, isLoose);
                VERIFY_NO(differenceBeyond(method == "nearest" ? 0 : boundFor(plane),
                                           run(*m_device, recipe, {plane})[0], expected));
            }
        }
    }

    // Coordinates in float32 would be a thousandth of a pixel off here.
    void longPlanesKeepTheirAccuracy()
    {
        for (const int width : {30000, (1 << 20) + 5}) {
            const Image plane = noise({width, 2, 1, PixelType::Float32}, 1, 1)[0];
            VERIFY_NO(differenceBeyond(1e-5,
                                       run(*m_device, recipeOf("rotate(179.9999)"), {plane})[0],
                                       turned(plane, 179.9999, "bilinear", false)));
        }
    }

    void everyStrategyGivesTheSameBits()
    {
        const Stack planes = noise({70, 41, 1, PixelType::UInt16}, 13, 1);
        const Recipe recipe = recipeOf("rotate(30)");
        VERIFY_NO(
            differenceUnderAnyStrategy(*m_device, recipe, planes, run(*m_device, recipe, planes)));
    }

    void columnMajorPlanesTurnTheSameWay()
    {
        Recipe recipe = recipeOf("rotate(90, keep=loose)");
        recipe.isTransposed = true;
        VERIFY_NO(bitDifference(run(*m_device, recipe, {parseImage("1 4; 2 5; 3 6")}),
                                {parseImage("3 2 1; 6 5 4")}));
    }

    void theGeometryTurnsWithThePlane()
    {
        const Geometry input{{10, 4}, {}, {{{2, 0, 0}, {0, 3, 0}, {0, 0, 1}}}};
        const Geometry result = plan(recipeOf("rotate(90, keep=loose)"), input).geometry;
        QCOMPARE(result.toWorld({0.5, 0.5, 0}), input.toWorld({9.5, 0.5, 0}));
        QCOMPARE(result.toWorld({3.5, 9.5, 0}), input.toWorld({0.5, 3.5, 0}));
        QCOMPARE(result.voxelLength(0), 3.0);
    }
};

QTEST_GUILESS_MAIN(TestRotate)
#include "tst_rotate.moc"
