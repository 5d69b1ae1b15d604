#pragma once

#include "tests/support/files.h"
#include "tests/ui/window_test.h"
#include "ui/explore/pane_view.h"

#include <QMenuBar>
#include <QTableWidget>

namespace slicewise::test {

// The window as it starts without a file.
struct User : TestWindow {
    User() : TestWindow("sample:phantom", "--scale 2 --edges magnitude")
    {
        workspace.markRecipeAsOffered();
    }

    void open(const std::string& path, const std::string& stack = {})
    {
        press(Qt::Key_O, Qt::ControlModifier);
        nameFile(path);
        waitFor(stack.empty() ? path : stack);
    }

    void saveWorkspace(const std::string& path)
    {
        press(Qt::Key_S, Qt::ControlModifier | Qt::ShiftModifier);
        nameFile(path);
        QTRY_VERIFY(QFile::exists(qt(path)));
    }

    QColor colourAt(const char* name, Point point)
    {
        auto* pane = find<PaneView>(name);
        return settles() ? pane->grabFramebuffer().pixelColor(pane->toWidget(point).toPoint())
                         : QColor();
    }

    void waitFor(const std::string& path)
    {
        QTRY_COMPARE(workspace.stack()->input.paths[0], path);
        QVERIFY(settles());
    }

    static void click(QWidget* widget) { QTest::mouseClick(widget, Qt::LeftButton); }

    // Clicks on the items of a menu and its submenus, each by the start of its text.
    static void pickFrom(QMenu* menu, const QStringList& items)
    {
        QTRY_VERIFY(menu->isVisible());
        const QList<QAction*> actions = menu->actions();
        const auto found = std::ranges::find_if(actions, [&](const QAction* action) {
            return action->text()
                .replace("&&", "\n")
                .remove('&')
                .replace('\n', '&')
                .startsWith(items[0]);
        });
        QVERIFY2(found != actions.end(), qPrintable(items[0]));
        QTest::mouseClick(menu, Qt::LeftButton, {}, menu->actionGeometry(*found).center());
        if (items.size() > 1)
            pickFrom((*found)->menu(), items.mid(1));
    }

    void pick(const QString& title, const QStringList& items)
    {
        for (QAction* action : window.menuBar()->actions()) {
            if (action->iconText() != title)
                continue;
            QTest::mouseClick(window.menuBar(), Qt::LeftButton, {},
                              window.menuBar()->actionGeometry(action).center());
            pickFrom(action->menu(), items);
        }
    }

    void typeSteps(const QString& text)
    {
        press(Qt::Key_T, Qt::ControlModifier | Qt::ShiftModifier);
        QWidget* field = find("stepsText");
        QTest::keyClick(field, Qt::Key_A, Qt::ControlModifier);
        QTest::keyClicks(field, text);
        accept("stepsDialog");
        QVERIFY(settles());
    }

    void type(QWidget* field, const QString& text)
    {
        click(field);
        press(Qt::Key_A, Qt::ControlModifier);
        QTest::keyClicks(field, text);
        press(Qt::Key_Return);
    }

    // Of a place in the source's pixels.
    QPoint onSource(QPointF pixels)
    {
        settles();
        const Shape& shape = explorer.stack().shape;
        return find<PaneView>("source")
            ->toWidget({pixels.x() / shape.width, pixels.y() / shape.height})
            .toPoint();
    }

    void drag(QPointF from, QPointF to) { dragIn(find("source"), onSource(from), onSource(to)); }

    static void dragIn(QWidget* pane, QPoint start, QPoint end)
    {
        QTest::mousePress(pane, Qt::LeftButton, {}, start);
        QMouseEvent move(QEvent::MouseMove, end, pane->mapToGlobal(end), Qt::NoButton,
                         Qt::LeftButton, {});
        QApplication::sendEvent(pane, &move);
        QTest::mouseRelease(pane, Qt::LeftButton, {}, end);
    }

    QString figuresOf(int channel) const
    {
        QStringList cells;
        for (int column = 0; column < 4; ++column) {
            const auto* cell = find<QTableWidget>("regionTable")->item(channel, column);
            cells << (cell ? cell->text() : "");
        }
        return text("regionSize") + ": " + cells.join(' ');
    }

    // For a dialog after which another takes the focus.
    void nameInDialog(const std::string& path)
    {
        QTRY_VERIFY(find<QLineEdit>("fileNameEdit"));
        find<QLineEdit>("fileNameEdit")->setText(qt(path));
        QTest::keyClick(find("fileNameEdit"), Qt::Key_Enter);
        QTRY_VERIFY(!find("fileNameEdit"));
    }

    void finishExports() { QTRY_VERIFY_WITH_TIMEOUT(!exports.isBusy(), patience); }
};

} // namespace slicewise::test
