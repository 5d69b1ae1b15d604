// A scan, read with the mouse and the keys alone.

#include "app/volume/volume_controller.h"
#include "tests/ui/jobs/user.h"
#include "ui/explore/patient_sides.h"
#include "ui/explore/section_view.h"

#include <QPainter>

using namespace slicewise;
using namespace slicewise::test;

namespace {

// A DICOM element in the implicit, little-endian syntax.
QByteArray element(quint16 group, quint16 number, QByteArray value)
{
    value.append(value.size() % 2, group == 8 ? '\0' : ' ');
    QByteArray bytes;
    QDataStream stream(&bytes, QIODevice::WriteOnly);
    stream.setByteOrder(QDataStream::LittleEndian);
    stream << group << number << value;
    return bytes;
}

// An axial slice of 8 x 8 pixels that all hold 1064, which is 40 HU.
QByteArray ctSlice(int height)
{
    const auto word = [](char low) { return QByteArray(1, low) + '\0'; };
    return QByteArray(128, '\0') + "DICM" + QByteArray::fromHex("0200000055 4C04001A000000")
           + QByteArray::fromHex("0200100055491200") + "1.2.840.10008.1.2" + '\0'
           + element(8, 0x16, "1.2.840.10008.5.1.4.1.1.2")
           + element(8, 0x18, "1.2.3." + QByteArray::number(height)) + element(8, 0x60, "CT")
           + element(0x20, 0x0E, "1.24")
           + element(0x20, 0x32, "0\\0\\" + QByteArray::number(height))
           + element(0x20, 0x37, R"(1\0\0\0\1\0)") + element(0x28, 2, word(1))
           + element(0x28, 4, "MONOCHROME2") + element(0x28, 0x10, word(8))
           + element(0x28, 0x11, word(8)) + element(0x28, 0x30, "1\\1")
           + element(0x28, 0x100, word(16)) + element(0x28, 0x101, word(16))
           + element(0x28, 0x102, word(15)) + element(0x28, 0x103, word(1))
           + element(0x28, 0x1050, "140\\-600") + element(0x28, 0x1051, "400\\1500")
           + element(0x28, 0x1052, "-1024") + element(0x28, 0x1053, "1")
           + element(0x7FE0, 0x10, QByteArray::fromHex("2804").repeated(64));
}

} // namespace

class TestScans : public QObject {
    Q_OBJECT

    std::unique_ptr<Device> m_device;

private slots:
    void initTestCase() { openOrSkip(m_device); }

    void aSeriesOpensWithItsOwnWindow()
    {
        const Folder folder;
        for (const int height : {1, 2, 3})
            folder.write(QString("ct/%1.dcm").arg(height), ctSlice(height));
        User user;
        user.workspace.openChosen(folder.path("ct"));
        user.waitFor(folder.path("ct"));
        QCOMPARE(user.colourAt("source", {0.3, 0.3}), QColor(64, 64, 64)); // From -60 to 340.
        QCOMPARE(user.explorer.patientSidesOf(leftSide), "LPS");
    }

    void everyViewOfATallScanIsWhole_data()
    {
        QTest::addColumn<std::vector<int>>("axes"); // Along which x, y and z run: R, A or S.
        QTest::newRow("axial") << std::vector{0, 1, 2};
        QTest::newRow("coronal") << std::vector{0, 2, 1};
        QTest::newRow("sagittal") << std::vector{1, 2, 0};
    }

    void everyViewOfATallScanIsWhole()
    {
        QFETCH(std::vector<int>, axes);
        Affine affine{{}};
        for (int axis = 0; axis < 3; ++axis)
            affine.sides[axis][axes[axis]] = axis == 2 ? 4 : 1;
        const Folder folder;
        User user;
        user.open(folder.save("tall.nii", noise({20, 20, 1, PixelType::UInt8}, 8, 1), {},
                              {1, 1, 4, "mm"}, {.affine = affine}));
        user.press(Qt::Key_H, Qt::ShiftModifier);
        QVERIFY(user.settles());
        for (const char* name : {"sourceXZ", "sourceYZ"}) {
            const auto* view = user.find<SectionView>(name);
            QTRY_VERIFY2(
                QRectF(view->rect())
                    .adjusted(-3, -3, 3, 3)
                    .contains(QRectF(view->toWidget({0, 0}), view->toWidget({1, 1})).normalized()),
                name);
        }
    }

    void theLettersOfAThinSectionStandOnTheirOwnSides()
    {
        const auto drawn = [](char down) {
            QImage picture(200, 200, QImage::Format_RGB32);
            picture.fill(Qt::black);
            QPainter painter(&picture);
            drawPatientSides(painter, {0, 99, 200, 2}, {}, 'L', down);
            return picture;
        };
        const QRect above(60, 0, 80, 99);
        QVERIFY(drawn('I').copy(above) != drawn('P').copy(above));
        QCOMPARE(drawn('I').copy(60, 99, 80, 2), drawn('P').copy(60, 99, 80, 2));
    }

    void readACtSeries_data()
    {
        QTest::addColumn<std::vector<int>>("directions"); // Of x, y and z: 1, 2, 3 for R, A, S.
        for (const auto& directions : {std::vector{-1, -2, 3}, {1, 2, 3}, {2, -1, -3}, {-2, 1, 3}})
            QTest::addRow("%d %d %d", directions[0], directions[1], directions[2]) << directions;
    }

    // However it is stored, bone lies in the patient's left, front and upper corner, in water.
    void readACtSeries()
    {
        QFETCH(std::vector<int>, directions);
        const std::array sides{0.5, 1.0, 2.0};
        const std::array lengths{80, 40, 20};
        Affine affine{{}};
        Stack planes(20, Image(80, 40, 1, "int16"));
        for (int i = 0; i < 64'000; ++i) {
            bool isBone = true;
            for (int axis = 0; const int index : {i % 80, i / 80 % 40, i / 3200}) {
                const int direction = directions[axis];
                affine.sides[axis][std::abs(direction) - 1] =
                    direction > 0 ? sides[axis] : -sides[axis];
                isBone &= (index >= lengths[axis++] / 2) == (direction == -1 || direction > 1);
            }
            planes[i / 3200].values[i % 3200] = isBone ? 1300 : 0;
        }
        const Folder folder;
        User user;
        user.open(folder.save("ct.nii", planes, {}, {0.5, 1, 2, "mm"}, {.affine = affine}));
        user.press(directions[2] > 0 ? Qt::Key_End : Qt::Key_Home);
        user.pick("Explore", {"Window", "Bone"});
        QVERIFY(user.settles());
        auto* pane = user.find<PaneView>("source");
        const QRectF seen = QRectF(pane->toWidget({0, 0}), pane->toWidget({1, 1})).normalized();
        QVERIFY(std::abs(seen.width() - seen.height()) < 1);
        const QImage drawn = pane->grabFramebuffer();
        for (const QPoint corner : {QPoint(1, -1), {1, 1}, {-1, 1}, {-1, -1}}) {
            QCOMPARE(qGray(drawn.pixel((seen.center() + corner * seen.width() / 4).toPoint())),
                     corner == QPoint(1, -1) ? 255 : 71);
        }
        user.activate();
        user.press(Qt::Key_I);
        user.drag({10.5, 5.5}, {70.5, 5.5});
        QTRY_COMPARE(user.text("regionSize"), "Length 30 mm");

        // The view below the slice is coronal, and the one beside it sagittal, with the face at the
        // left.
        user.press(Qt::Key_H, Qt::ShiftModifier);
        QVERIFY(user.settles());
        const QRectF now = QRectF(pane->toWidget({0, 0}), pane->toWidget({1, 1})).normalized();
        QTest::mouseClick(pane, Qt::LeftButton, {},
                          (now.center() + QPointF(0.2, -0.2) * now.width()).toPoint());
        QVERIFY(user.settles());
        const bool isXLateral = std::abs(directions[0]) == 1;
        auto* coronal = user.find<SectionView>(isXLateral ? "sourceXZ" : "sourceYZ");
        auto* sagittal = user.find<SectionView>(isXLateral ? "sourceYZ" : "sourceXZ");
        QVERIFY(coronal->y() > pane->y() + pane->height());
        for (const auto& [view, bone] : {std::pair(coronal, QPoint(1, -1)), {sagittal, {-1, -1}}}) {
            const QRectF section =
                QRectF(view->toWidget({0, 0}), view->toWidget({1, 1})).normalized();
            QVERIFY(std::abs(section.width() - section.height()) < 1);
            const QImage picture = view->grabFramebuffer();
            for (const QPoint corner : {QPoint(1, -1), {1, 1}, {-1, 1}, {-1, -1}}) {
                const QPointF at = section.center() + corner * section.width() * 0.3;
                QCOMPARE(qGray(picture.pixel(at.toPoint())), corner == bone ? 255 : 71);
            }
        }
        const std::string letters = user.explorer.patientSidesOf(leftSide);
        QVERIFY((sidesOnScreen(postureOf(user.explorer.stack()), letters[0], letters[1])
                 == std::array{'L', 'P'}));

        // The scan is a cube of 40 mm.
        user.press(Qt::Key_I);
        User::dragIn(sagittal, sagittal->toWidget({0.1, 0.1}).toPoint(),
                     sagittal->toWidget({0.7, 0.9}).toPoint());
        QVERIFY(sagittal->rulerText().endsWith(" mm"));
        QVERIFY(std::abs(sagittal->rulerText().chopped(3).toDouble() - 40) < 0.5);

        const QPointF before = pane->toWidget(user.explorer.view().crosshair);
        user.press(Qt::Key_Right, Qt::ControlModifier);
        const QPointF moved = pane->toWidget(user.explorer.view().crosshair) - before;
        QVERIFY(moved.x() > 1 && std::abs(moved.y()) < 0.01);

        user.typeSteps("smooth(1)");
        QCOMPARE(user.find<ImageView>("result")->pictureStyle().limits[0].high, 1300);
        user.pick("Explore", {"Window", "Lung"});
        QCOMPARE(user.find<ImageView>("result")->pictureStyle().limits[0].high, 150);

        // Along each axis the Volume view has the bone where the slices do, and the face is
        // nearest.
        user.press(Qt::Key_3, Qt::ControlModifier);
        auto& volume = user.model.controller<VolumeController>();
        auto* rendered = user.find<ImageView>("volume");
        for (int axis = 0; axis < 3; ++axis) {
            user.press(Qt::Key(Qt::Key_X + axis));
            QTRY_VERIFY_WITH_TIMEOUT(volume.isUpToDate(), patience);
            const QImage picture = rendered->grabFramebuffer();
            const QPoint bone(std::abs(directions[axis]) == 1 ? -1 : 1, -1);
            for (const QPoint corner : {QPoint(1, -1), {1, 1}, {-1, 1}, {-1, -1}}) {
                const QPoint at = picture.rect().center() + corner * picture.height() / 7;
                QCOMPARE(qGray(picture.pixel(at)) > 128, corner == bone);
            }
            if (std::abs(directions[axis]) == 2)
                QCOMPARE(volume.state().camera.forward()[axis], directions[axis] > 0 ? -1 : 1);
        }
        const Camera front = volume.state().camera;
        const Camera turned = front.turned(0.3, 0);
        QVERIFY((front.forward() * -1).dot(turned.right)
                > 0); // The near side has moved to the right.
    }
};

WINDOW_TEST_MAIN(TestScans)
#include "tst_scans.moc"
