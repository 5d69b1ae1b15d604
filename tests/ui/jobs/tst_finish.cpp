// What every view owes its user: names, a way there by keyboard, and room on a small screen.

#include "tests/ui/jobs/user.h"
#include "ui/shell/panel.h"
#include "ui/widgets/steady_label.h"

#include <QSettings>

using namespace slicewise;
using namespace slicewise::test;

namespace {

bool isControl(const QWidget* widget)
{
    const bool isPart = widget->inherits("QTableCornerButton") || widget->inherits("QHeaderView")
                        || widget->parent()->inherits("QAbstractSpinBox")
                        || widget->parent()->inherits("QTabBar")
                        || widget->objectName() == "stepHandle"; // Alt and the arrows move a card.
    return !isPart
           && std::ranges::any_of(std::array{"QAbstractButton", "QSlider", "QComboBox",
                                             "QAbstractSpinBox", "QLineEdit", "QAbstractItemView",
                                             "QPlainTextEdit"},
                                  [&](const char* type) { return widget->inherits(type); });
}

QString describe(const QWidget* widget)
{
    return QString("%1 %2 %3")
        .arg(widget->metaObject()->className(), widget->objectName(),
             widget->property("text").toString());
}

// A panel behind another's tab is visible too, but lies outside the window.
QList<QWidget*> widgetsInSight(const QWidget& window)
{
    QList<QWidget*> widgets = window.findChildren<QWidget*>();
    widgets.removeIf([&](const QWidget* widget) {
        return !widget->isVisible() || widget->window() != &window
               || widget->mapTo(&window, QPoint()).x() < 0;
    });
    return widgets;
}

// Captions that may be of any length end in an ellipsis, and all other text must be whole.
QStringList clippedIn(const QWidget& window)
{
    const QStringList ofAnyLength{"display", "sourceCaption", "resultCaption", "workload"};
    QStringList clipped;
    for (const QWidget* widget : widgetsInSight(window)) {
        const auto* label = qobject_cast<const QLabel*>(widget);
        const auto* steady = qobject_cast<const SteadyLabel*>(widget);
        const QWidget* parent = widget->parentWidget();
        const bool scrolls = parent->objectName() == "qt_scrollarea_viewport";
        bool isClipped = widget->geometry().right() >= parent->width()
                         || (!scrolls && widget->geometry().bottom() >= parent->height());
        if (label && label->wordWrap())
            isClipped |= label->heightForWidth(label->width()) > label->height();
        else if (steady)
            isClipped |=
                steady->shownText().contains("…") && !ofAnyLength.contains(widget->objectName());
        else if (isControl(widget) && widget->inherits("QAbstractButton"))
            isClipped |= widget->width() < widget->minimumSizeHint().width();
        if (isClipped || widget->objectName() == "qt_menubar_ext_button")
            clipped << describe(widget);
    }
    return clipped;
}

} // namespace

class TestFinish : public QObject {
    Q_OBJECT

    const Folder m_home;

    // Every view has as much in it as it can have.
    void fill(User& user) const
    {
        user.open(
            m_home.save("a.ome.tif", noise({40, 30, 1, PixelType::UInt8}, 60, 1), Axes{5, 4, 3},
                        {0.5, 0.5, 2, "µm", 30},
                        {.channels = {{"DAPI"}, {"Alexa Fluor 488"}, {"RFP"}, {"Cy5"}, {"Cy7"}}}));
        user.press(Qt::Key_R);
        user.drag({4, 2}, {17, 16});
        user.typeSteps("smooth(1) | edges(threshold)");
    }

    static void show(User& user, View view)
    {
        user.press(Qt::Key(Qt::Key_1 + static_cast<int>(view)), Qt::ControlModifier);
        if (view == View::Compare) {
            WAIT_FOR_VERDICT(user);
            user.press(Qt::Key_Space); // The verdict's text then holds still.
        }
        QTest::qWait(500);
    }

private slots:
    void initTestCase()
    {
        QSettings::setPath(QSettings::NativeFormat, QSettings::UserScope, qt(m_home.path("")));
    }

    void nothingIsClipped_data()
    {
        // A title bar and a desktop's panel take 60 pixels of the screen.
        QTest::addColumn<QSize>("size");
        QTest::newRow("1366 x 768") << QSize(1366, 708);
        QTest::newRow("1920 x 1200 at 200%") << QSize(960, 540);
    }

    void nothingIsClipped()
    {
        QFETCH(QSize, size);
        User user;
        fill(user);
        user.window.resize(size);
        for (const auto& entry : viewNames.entries) {
            const View view = entry.value;
            show(user, view);
            QCOMPARE(user.window.size(), size);
            for (Panel* panel : user.window.findChildren<Panel*>()) {
                panel->raise();
                QTest::qWait(30);
                QCOMPARE(clippedIn(user.window).join("; "), "");
            }
            // Only Compare's and Watch's pages, which hold whole sentences, may scroll.
            const ViewPage& page = user.window.pageOf(view);
            QVERIFY2(page.height() <= page.parentWidget()->height() || view == View::Compare
                         || view == View::Watch,
                     entry.name.data());
        }
    }

    void everyControlHasANameAndIsReachedWithTab()
    {
        User user;
        fill(user);
        user.window.resize(1500, 900);
        for (const auto& entry : viewNames.entries) {
            show(user, entry.value);
            QSet<const QWidget*> reached;
            for (int i = 0; i < 150; ++i) {
                user.press(Qt::Key_Tab);
                reached << QApplication::focusWidget();
            }
            QStringList faults;
            for (const QWidget* control : widgetsInSight(user.window)) {
                if (!isControl(control) || !control->isEnabled())
                    continue;
                const auto* button = qobject_cast<const QAbstractButton*>(control);
                if (control->accessibleName().isEmpty() && (!button || button->text().isEmpty()))
                    faults << "no name: " + describe(control);
                if (!reached.contains(control))
                    faults << "not reached: " + describe(control);
            }
            QCOMPARE(faults.join("; "), "");
        }
    }

    void panelsFoldAwayAndAreRemembered()
    {
        User user;
        const int before = user.window.centralWidget()->width();
        User::click(user.find("scale"));
        user.press(Qt::Key_F9);
        QCOMPARE(QApplication::focusWidget(), user.lanePicture(0));
        QTRY_VERIFY(user.window.centralWidget()->width() > before + 200);
        saveSettings(user.window.settings());
        WindowModel model(backendUnderTest(), {});
        const MainWindow next(model, loadSettings());
        QVERIFY(next.findChild<QWidget*>("recipeDock")->isHidden());
    }
};

WINDOW_TEST_MAIN(TestFinish)
#include "tst_finish.moc"
