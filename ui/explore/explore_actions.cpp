#include "ui/explore/explore_actions.h"

#include "app/explore/held_contrast.h"
#include "ui/explore/patient_sides.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/menu_items.h"
#include "ui/widgets/theme.h"

#include <QActionGroup>

namespace slicewise {
namespace {

class ExploreMenu {
public:
    ExploreMenu(QMenu* menu, Explorer& explorer, std::function<void()> showExplore)
        : m_menu(menu),
          m_explorer(explorer),
          m_player(explorer.player()),
          m_showExplore(std::move(showExplore))
    {
    }

    QAction* addMoving()
    {
        Explorer& explorer = m_explorer;
        QAction* play = add(m_menu, tr("&Play"), {Qt::Key_Space},
                            [&player = m_player] { player.setPlaying(!player.isPlaying()); });
        const auto showPlaying = [play, &player = m_player] {
            play->setText(player.isPlaying() ? tr("Sto&p") : tr("&Play"));
            play->setIcon(themedIcon(player.isPlaying() ? "pause" : "play"));
        };
        QObject::connect(&m_player, &Player::playingChanged, play, showPlaying);
        showPlaying();
        addSwitch(m_menu, tr("Drop Frames to &Keep Time"), {}, &ViewState::dropsFrames);

        QMenu* go = m_menu->addMenu(tr("&Go"));
        const auto moveBy = [&explorer](std::optional<StackAxis> axis, int places) {
            return [&explorer, axis, places] {
                const StackAxis along = axis.value_or(explorer.activeAxis());
                const std::int64_t place = std::int64_t(explorer.placeOn(along)) + places;
                const int length = explorer.lengthOf(along);
                explorer.moveTo(along,
                                static_cast<int>(axis == StackAxis::Channel
                                                     ? (place + length) % length
                                                     : std::min<std::int64_t>(place, length)));
            };
        };
        constexpr int far = std::numeric_limits<int>::max();
        add(go, tr("&Next Slice"), {Qt::Key_Right, Qt::Key_Period}, moveBy({}, 1));
        add(go, tr("&Previous Slice"), {Qt::Key_Left, Qt::Key_Comma}, moveBy({}, -1));
        add(go, tr("&First Slice"), {Qt::Key_Home}, moveBy({}, -far));
        add(go, tr("&Last Slice"), {Qt::Key_End}, moveBy({}, far));
        go->addSeparator();
        add(go, tr("Next &Channel"), {Qt::Key_C}, moveBy(StackAxis::Channel, 1));
        add(go, tr("Previous C&hannel"), {Qt::SHIFT | Qt::Key_C}, moveBy(StackAxis::Channel, -1));
        add(go, tr("Next &Time Point"), {Qt::Key_PageDown}, moveBy(StackAxis::Frame, 1));
        add(go, tr("Previous T&ime Point"), {Qt::Key_PageUp}, moveBy(StackAxis::Frame, -1));
        add(go, tr("Next in &Z"), {Qt::Key_Z}, moveBy(StackAxis::Slice, 1));
        add(go, tr("P&revious in Z"), {Qt::SHIFT | Qt::Key_Z}, moveBy(StackAxis::Slice, -1));
        return play;
    }

    QList<QAction*> addArrangements()
    {
        m_menu->addSeparator();
        auto* group = new QActionGroup(m_menu);
        const std::array items{std::pair(tr("&Side by Side"), Qt::Key_S),
                               std::pair(tr("&Wipe"), Qt::Key_W),
                               std::pair(tr("&Overlay"), Qt::Key_O)};
        for (const auto& entry : arrangementNames.entries) {
            const auto& item = items[static_cast<int>(entry.value)];
            group
                ->addAction(addChoice(m_menu, item.first, {item.second}, &ViewState::arrangement,
                                      entry.value))
                ->setIcon(themedIcon(qt(std::string(entry.name))));
        }
        return group->actions();
    }

    QList<QAction*> addTools()
    {
        Explorer& explorer = m_explorer;
        m_menu->addSeparator();
        QAction* pin = add(m_menu, tr("Pi&n the Result"), {Qt::Key_P},
                           [&explorer] { explorer.setPinned(!explorer.view().pinned); });
        pin->setCheckable(true);
        QAction* difference =
            addSwitch(m_menu, tr("&Difference"), {Qt::Key_D}, &ViewState::showsDifference);
        QAction* composite =
            addSwitch(m_menu, tr("Co&mposite"), {Qt::Key_M}, &ViewState::isComposite);
        QAction* sections = addSwitch(m_menu, tr("Ort&hogonal Views"), {Qt::SHIFT | Qt::Key_H},
                                      &ViewState::showsSections);
        QAction* profile =
            addSwitch(m_menu, tr("&Line Profile"), {Qt::Key_L}, &ViewState::showsProfile);
        follow(pin, [=, &explorer] {
            pin->setChecked(explorer.view().pinned.has_value());
            difference->setEnabled(pin->isChecked());
            composite->setEnabled(canComposite(explorer.stack()));
            sections->setEnabled(canSection(explorer.stack()));
        });
        addNudges();

        m_menu->addSeparator();
        QAction* contrast = add(m_menu, tr("Set &Contrast from This Slice"), {Qt::Key_N},
                                [&explorer] { holdAutomaticLimits(explorer); });
        addWindows();
        QMenu* clipping = m_menu->addMenu(tr("&Automatic Contrast Clips"));
        auto* group = new QActionGroup(clipping);
        for (const double percent : {0.0, 0.01, 0.1, 0.5, 1.0, 2.0})
            group->addAction(addChoice(
                clipping, percent == 0 ? tr("Nothing") : tr("%1% at Each End").arg(percent), {},
                &ViewState::clippedPercent, percent));
        addSwitch(m_menu, tr("&Values in Large Pixels"), {Qt::Key_V}, &ViewState::showsValues);
        addSwitch(m_menu, tr("Scale &Bar"), {Qt::Key_B}, &ViewState::showsScaleBar);

        QList tools{pin, difference, composite, sections, profile, contrast};
        const QStringList icons{"pin",      "difference", "composite",
                                "sections", "profile",    "contrast"};
        const QStringList labels{tr("Pin"),        tr("Difference"), tr("Composite"),
                                 tr("Orthogonal"), tr("Profile"),    tr("Contrast")};
        for (int i = 0; i < tools.size(); ++i) {
            tools[i]->setIcon(themedIcon(icons[i]));
            tools[i]->setIconText(labels[i]);
        }
        return tools;
    }

private:
    // The presets are in Hounsfield units.
    void addWindows()
    {
        QMenu* menu = m_menu->addMenu(tr("W&indow"));
        const auto hold = [&explorer = m_explorer](Range<double> limits) {
            holdWindow(explorer, limits);
        };
        QAction* own = add(menu, tr("The File's &Own"), {}, [hold, &explorer = m_explorer] {
            const auto window = explorer.stack().metadata.window.value();
            hold({window[0], window[1]});
        });
        follow(own, [own, &explorer = m_explorer] {
            own->setEnabled(explorer.stack().metadata.window.has_value());
        });
        struct Preset {
            QString name;
            double centre;
            double width;
        };
        for (const Preset& preset : {Preset{tr("&Brain"), 40, 80},
                                     {tr("&Soft Tissue"), 40, 400},
                                     {tr("Li&ver"), 60, 150},
                                     {tr("&Lung"), -600, 1500},
                                     {tr("Bo&ne"), 400, 1800}}) {
            add(menu,
                tr("%1 (level %2, width %3)").arg(preset.name).arg(preset.centre).arg(preset.width),
                {}, [hold, preset] {
                    hold({preset.centre - preset.width / 2, preset.centre + preset.width / 2});
                });
        }
    }

    // What the mouse drags, for the keyboard.
    void addNudges()
    {
        QMenu* menu = m_menu->addMenu(tr("Nud&ge"));
        const auto edit = [&explorer = m_explorer](auto change) {
            return [&explorer, change] { explorer.edit(change); };
        };
        const auto wipeBy = [&](double distance) {
            return edit([distance](ViewState& view) {
                view.wipe = std::clamp(view.wipe + distance, 0.0, 1.0);
            });
        };
        add(menu, tr("Wipe to the Left"), {Qt::Key_BracketLeft}, wipeBy(-0.05));
        add(menu, tr("Wipe to the Right"), {Qt::Key_BracketRight}, wipeBy(0.05));
        for (const Direction& to : directions) {
            add(menu, tr("Crosshair and Line %1").arg(tr(to.name)), {Qt::CTRL | to.key},
                edit([to, &explorer = m_explorer](ViewState& view) {
                    const QPointF stored = postureOf(explorer.stack())
                                               .toScreen({0, 0})
                                               .inverted()
                                               .map(QPointF(to.x, to.y));
                    for (Point* point : {&view.crosshair, &view.line.from, &view.line.to}) {
                        const double distance = 0.01 / std::max(view.zoom, 1.0);
                        *point = {std::clamp(point->x + stored.x() * distance, 0.0, 1.0),
                                  std::clamp(point->y + stored.y() * distance, 0.0, 1.0)};
                    }
                }));
        }
    }

    QAction* add(QMenu* menu, const QString& text, const QList<QKeySequence>& keys,
                 const std::function<void()>& act)
    {
        return addItem(menu, text, keys, [show = m_showExplore, act] {
            show();
            act();
        });
    }

    void follow(QAction* action, const std::function<void()>& update)
    {
        QObject::connect(&m_explorer, &Explorer::changed, action, update);
        update();
    }

    QAction* addSwitch(QMenu* menu, const QString& text, const QList<QKeySequence>& keys,
                       bool ViewState::*field)
    {
        Explorer& explorer = m_explorer;
        QAction* action = add(menu, text, keys, [&explorer, field] {
            explorer.edit([&](ViewState& view) { view.*field = !(view.*field); });
        });
        action->setCheckable(true);
        follow(action, [=, &explorer] { action->setChecked(explorer.view().*field); });
        return action;
    }

    template <class Value>
    QAction* addChoice(QMenu* menu, const QString& text, const QList<QKeySequence>& keys,
                       Value ViewState::*field, Value value)
    {
        Explorer& explorer = m_explorer;
        QAction* action = add(menu, text, keys, [=, &explorer] {
            explorer.edit([&](ViewState& view) { view.*field = value; });
        });
        action->setCheckable(true);
        follow(action, [=, &explorer] { action->setChecked(explorer.view().*field == value); });
        return action;
    }

    QMenu* m_menu;
    Explorer& m_explorer;
    Player& m_player;
    std::function<void()> m_showExplore;
};

} // namespace

ExploreActions addExploreItems(QMenu* menu, Explorer& explorer,
                               const std::function<void()>& showExplore)
{
    ExploreMenu items(menu, explorer, showExplore);
    ExploreActions actions;
    actions.play = items.addMoving();
    actions.arrangements = items.addArrangements();
    actions.tools = items.addTools();
    return actions;
}

} // namespace slicewise
