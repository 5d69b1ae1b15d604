#include "tests/support/environment.h"
#include "tests/support/stacks.h"

using namespace slicewise;
using namespace slicewise::test;

class TestFlip : public QObject {
    Q_OBJECT

    std::unique_ptr<Device> m_device;

private slots:
    void initTestCase() { openOrSkip(m_device); }

    void xSwapsLeftAndRightAndYTopAndBottom()
    {
        const Stack plane{parseImage("1 2 3; 4 5 6")};
        VERIFY_NO(bitDifference(run(*m_device, recipeOf("flip(x)"), plane),
                                {parseImage("3 2 1; 6 5 4")}));
        VERIFY_NO(bitDifference(run(*m_device, recipeOf("flip(y)"), plane),
                                {parseImage("4 5 6; 1 2 3")}));
    }

    void everyTypeAndEverySampleKeepsItsValue()
    {
        for (int samples = 1; const auto& type : pixelTypeNames.entries) {
            const Stack planes = noise({131, 9, samples++ % 4 + 1, type.value}, 2, 1);
            Stack turned = planes;
            for (Image& image : turned) {
                const Image before = image;
                for (int i = 0; i < std::ssize(image.values); ++i) {
                    const int pixel = i / image.samples;
                    image.values[i] =
                        before.at(130 - pixel % 131, 8 - pixel / 131, i % image.samples);
                }
            }
            VERIFY_NO(bitDifference(
                run(*m_device, recipeOf("flip(x) | flip(y)"), planes, "fastest"), turned));
        }
    }

    void columnMajorPlanesSwapTheAxes()
    {
        Recipe recipe = recipeOf("flip(x)");
        recipe.isTransposed = true;
        VERIFY_NO(bitDifference(run(*m_device, recipe, {parseImage("1 4; 2 5; 3 6")}),
                                {parseImage("3 6; 2 5; 1 4")}));
    }

    void theGeometryIsMirroredAndVoxelsKeepTheirSize()
    {
        const Plan planned = plan(recipeOf("flip(x) | crop(1, 0, 2, 2)"), Shape{10, 4});
        QCOMPARE(planned.geometry.toWorld({0.5, 0.5, 0}), Geometry::Vector({8.5, 0.5, 0}));
        QCOMPARE(planned.geometry.voxelLength(0), 1.0);
        QVERIFY(planned.inputFor({0, 0, 2, 1}) == PixelBox({7, 0, 2, 1}));
    }
};

QTEST_GUILESS_MAIN(TestFlip)
#include "tst_flip.moc"
