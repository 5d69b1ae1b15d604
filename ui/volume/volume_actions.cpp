#include "ui/volume/volume_actions.h"

#include "app/volume/patient_cameras.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/menu_items.h"
#include "ui/widgets/theme.h"

#include <QActionGroup>

#include <numbers>

namespace slicewise {
namespace {

class VolumeMenu {
public:
    VolumeMenu(QMenu* menu, VolumeController& controller, std::function<void()> showVolume)
        : m_menu(menu), m_controller(controller), m_showVolume(std::move(showVolume))
    {
        addDrawing();
        addTurning();
        addClipping();
        addTime();
    }

    VolumeActions actions;

private:
    using Change = std::function<void(VolumeState&)>;

    void addDrawing()
    {
        const std::array modes{std::pair(tr("&Maximum"), Qt::Key_M),
                               std::pair(tr("&Translucent"), Qt::Key_T),
                               std::pair(tr("&Surface"), Qt::Key_S)};
        auto* group = new QActionGroup(m_menu);
        for (const auto& entry : renderModeNames.entries) {
            const RenderMode mode = entry.value;
            const auto& item = modes[static_cast<int>(mode)];
            QAction* action = addEdit(m_menu, item.first, item.second,
                                      [mode](VolumeState& state) { state.mode = mode; });
            check(group->addAction(action),
                  [mode](const VolumeState& state) { return state.mode == mode; });
        }
        actions.modes = group->actions();
        m_menu->addSeparator();
        actions.switches = {addSwitch(tr("S&ource"), Qt::Key_O, &VolumeState::showsSource),
                            addSwitch(tr("Box and &Axes"), Qt::Key_A, &VolumeState::showsBox)};
        actions.switches[1]->setIconText(tr("Box"));
        addSwitch(tr("Scale &Bar"), Qt::Key_B, &VolumeState::showsScaleBar);
        add(m_menu, tr("Set &Contrast from This Frame"), Qt::Key_N,
            [&controller = m_controller] { controller.resetContrast(); });
    }

    void addTurning()
    {
        m_menu->addSeparator();
        QMenu* look = m_menu->addMenu(tr("&Look"));
        for (int axis = 0; axis < 3; ++axis) {
            const auto key = static_cast<Qt::Key>(Qt::Key_X + axis);
            const QString name("XYZ"[axis]);
            const auto along = [axis, &controller = m_controller](bool isFromBehind) {
                return [=, &controller](VolumeState& state) {
                    state.camera =
                        cameraAlong(axis, isFromBehind, controller.patientSides(), state.camera);
                };
            };
            actions.directions << addEdit(look, tr("Along %1").arg(name), key, along(false));
            actions.directions.back()->setIconText(name);
            addEdit(look, tr("Along %1 from Behind").arg(name), Qt::SHIFT | key, along(true));
        }
        actions.directions << addEdit(look, tr("From a Corner"), Qt::Key_Home,
                                      [&controller = m_controller](VolumeState& state) {
                                          state.camera =
                                              cameraFromCorner(controller.patientSides());
                                      });
        actions.directions.back()->setIconText(tr("Corner"));
        QMenu* turn = m_menu->addMenu(tr("T&urn"));
        for (const Direction& to : directions) {
            addEdit(turn, tr("Turn %1").arg(tr(to.name)), to.key, [to](VolumeState& state) {
                constexpr double angle = std::numbers::pi / 24;
                state.camera = state.camera.turned(angle * to.x, angle * to.y);
            });
        }
    }

    void addClipping()
    {
        QMenu* clip = m_menu->addMenu(tr("Cl&ip"));
        addEdit(clip, tr("Cut Deeper"), Qt::Key_BracketRight,
                [](VolumeState& state) { state.cutNearSide(0.05); });
        addEdit(clip, tr("Cut Less Deep"), Qt::Key_BracketLeft,
                [](VolumeState& state) { state.cutNearSide(-0.05); });
        addEdit(clip, tr("Cut Nothing"), Qt::Key_Backslash, [](VolumeState& state) {
            state.clipFrom = VolumeState().clipFrom;
            state.clipTo = VolumeState().clipTo;
        });
    }

    void addTime()
    {
        VolumeController& controller = m_controller;
        m_menu->addSeparator();
        QAction* play = actions.play = add(m_menu, tr("&Play"), Qt::Key_Space, [&controller] {
            controller.setPlaying(!controller.isPlaying());
        });
        const auto showPlaying = [play, &controller] {
            const QString text = controller.isPlaying() ? tr("Sto&p") : tr("&Play");
            if (play->text() == text && !play->icon().isNull())
                return;
            play->setText(text);
            play->setIcon(themedIcon(controller.isPlaying() ? "pause" : "play"));
        };
        QObject::connect(&controller, &VolumeController::changed, play, showPlaying);
        showPlaying();
        const auto moveBy = [&controller](int frames) {
            return [&controller, frames](VolumeState& state) {
                const int last = controller.frames() - 1;
                state.frame = std::clamp(std::min(state.frame, last) + frames, 0, last);
            };
        };
        addEdit(m_menu, tr("&Next Time Point"), Qt::Key_PageDown, moveBy(1));
        addEdit(m_menu, tr("P&revious Time Point"), Qt::Key_PageUp, moveBy(-1));
    }

    QAction* add(QMenu* menu, const QString& text, const QKeySequence& key,
                 const std::function<void()>& act)
    {
        QAction* action = addItem(menu, text, {key}, [show = m_showVolume, act] {
            show();
            act();
        });
        action->setShortcutContext(Qt::WidgetShortcut);
        actions.all << action;
        return action;
    }

    QAction* addEdit(QMenu* menu, const QString& text, const QKeySequence& key,
                     const Change& change)
    {
        return add(menu, text, key,
                   [&controller = m_controller, change] { controller.edit(change); });
    }

    QAction* addSwitch(const QString& text, const QKeySequence& key, bool VolumeState::*field)
    {
        QAction* action = addEdit(m_menu, text, key,
                                  [field](VolumeState& state) { state.*field = !(state.*field); });
        check(action, [field](const VolumeState& state) { return state.*field; });
        return action;
    }

    void check(QAction* action, const std::function<bool(const VolumeState&)>& isOn)
    {
        const auto update = [action, isOn, &controller = m_controller] {
            action->setChecked(isOn(controller.state()));
        };
        action->setCheckable(true);
        QObject::connect(&m_controller, &VolumeController::changed, action, update);
        update();
    }

    QMenu* m_menu;
    VolumeController& m_controller;
    std::function<void()> m_showVolume;
};

} // namespace

VolumeActions addVolumeItems(QMenu* menu, VolumeController& controller,
                             const std::function<void()>& showVolume)
{
    return VolumeMenu(menu, controller, showVolume).actions;
}

} // namespace slicewise
