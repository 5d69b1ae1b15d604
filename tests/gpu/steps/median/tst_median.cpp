#include "tests/support/environment.h"
#include "tests/support/stacks.h"

using namespace slicewise;
using namespace slicewise::test;

namespace {

double pixelOrBorder(const Image& image, int x, int y, int sample, const std::string& border)
{
    const auto inside = [&](int index, int size) {
        while (border == "mirror" && (index < 0 || index >= size))
            index = index < 0 ? -1 - index : 2 * size - 1 - index;
        return std::clamp(index, 0, size - 1);
    };
    const bool isOutside = x < 0 || y < 0 || x >= image.width || y >= image.height;
    return border == "zero" && isOutside
               ? 0
               : image.at(inside(x, image.width), inside(y, image.height), sample);
}

Image sortedMedian(const Image& image, int size, const std::string& border)
{
    const int dropped = border == "valid" ? size / 2 : 0;
    Image result(image.width - 2 * dropped, image.height - 2 * dropped, image.samples, image.type);
    std::vector<double> window(size * size);
    for (int i = 0; i < std::ssize(result.values); ++i) {
        const int x = i / image.samples % result.width + dropped - size / 2;
        const int y = i / image.samples / result.width + dropped - size / 2;
        for (int k = 0; k < size * size; ++k)
            window[k] = pixelOrBorder(image, x + k % size, y + k / size, i % image.samples, border);
        std::ranges::nth_element(window, window.begin() + size * size / 2);
        result.values[i] = window[size * size / 2];
    }
    return result;
}

} // namespace

class TestMedian : public QObject {
    Q_OBJECT

    std::unique_ptr<Device> m_device;

private slots:
    void initTestCase() { openOrSkip(m_device); }

    void aZeroBorderGivesThePublishedResultOfMedfilt2()
    {
        VERIFY_NO(bitDifference(
            run(*m_device, recipeOf("median(border=zero)"), {parseImage("1 2 3; 4 5 6; 7 8 9")}),
            {parseImage("0 2 0; 2 5 3; 0 5 0")}));
    }

    // The planes are large enough to have tiles that touch no border.
    void everySizeTypeAndBorderEqualsSorting()
    {
        int turn = 0;
        for (int size = 1; size <= 15; size += 2) {
            for (const auto& type : pixelTypeNames.entries) {
                const std::string border(borderNames.entries[(turn + size / 2) % 4].name);
                const bool isLarge = size < 9 || turn % 4 == 2;
                const Image plane = noise(
                    {isLarge ? 277 : 19, isLarge ? 83 : 17, turn % 7 == 3 ? 3 : 1, type.value}, 1,
                    turn)[0];
                ++turn;
                const Recipe recipe =
                    recipeOf("median(" + std::to_string(size) + ", " + border + ")");
                VERIFY_NO(bitDifference(run(*m_device, recipe, {plane}),
                                        {sortedMedian(plane, size, border)}));
            }
        }
    }

    void aWindowMayBeLargerThanThePlane()
    {
        const Image plane = noise({2, 3, 1, PixelType::Int16}, 1, 1)[0];
        for (const std::string border : {"replicate", "mirror", "zero"})
            VERIFY_NO(bitDifference(run(*m_device, recipeOf("median(15, " + border + ")"), {plane}),
                                    {sortedMedian(plane, 15, border)}));
    }

    void everyStrategyGivesTheSameBits()
    {
        const Stack planes = noise({70, 41, 1, PixelType::Float32}, 5, 1);
        Stack expected;
        for (const Image& plane : planes)
            expected.push_back(sortedMedian(plane, 5, "replicate"));
        VERIFY_NO(differenceUnderAnyStrategy(*m_device, recipeOf("median(5)"), planes, expected));
    }

    void nanOfEitherSignSortsAboveInfinity()
    {
        for (const char* type : {"float32", "float64"}) {
            VERIFY_NO(bitDifference(
                run(*m_device, recipeOf("median"), {parseImage("1 -nan 2 inf nan nan", type)}),
                {parseImage("1 2 inf inf nan nan", type)}));
        }
    }

    void anEvenOrLargeSizeIsRefused()
    {
        for (const char* steps : {"median(4)", "median(17)"})
            VERIFY_CONTAINS(messageFrom<UsageError>([&] { recipeOf(steps); }),
                            "an odd number from 1 to 15");
    }
};

QTEST_GUILESS_MAIN(TestMedian)
#include "tst_median.moc"
