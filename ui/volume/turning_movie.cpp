#include "ui/volume/turning_movie.h"

#include "app/saved/picture_sequence.h"
#include "ui/canvas/annotations.h"
#include "ui/shell/file_dialogs.h"
#include "ui/widgets/save_dialogs.h"

#include <QPainter>
#include <QProgressBar>
#include <QProgressDialog>

#include <complex>
#include <numbers>

namespace slicewise {
namespace {

constexpr int framesInTurn = 120;
constexpr double turningRate = 30;

// About the volume's own axis that is most nearly upright. About the screen's it would tumble.
Camera spun(Camera camera, double angle)
{
    const int upright = camera.down.longestAxis();
    const int first = (upright + 1) % 3;
    const int second = (upright + 2) % 3;
    for (Vector3d* direction : {&camera.right, &camera.down}) {
        const auto turned =
            std::complex((*direction)[first], (*direction)[second]) * std::polar(1.0, angle);
        (*direction)[first] = turned.real();
        (*direction)[second] = turned.imag();
    }
    return camera;
}

QImage withChannelNames(QImage picture, const VolumeController& controller)
{
    const StackInfo& stack = controller.workspace().stack()->source->info();
    if (stack.shape.samples > 1)
        return picture;
    std::vector<ChannelName> names;
    for (const int channel : controller.state().shownChannels(stack.axes.c)) {
        names.push_back({stack.metadata.channel(channel).name,
                         controller.state().colourOf(channel, stack.axes.c, 1)});
    }
    QPainter painter(&picture);
    drawChannelNames(painter, names, {{}, picture.deviceIndependentSize()}, Qt::AlignRight);
    painter.end();
    return picture;
}

// Each frame is rendered at its finest, and then written on another thread.
class TurningMovie : public QProgressDialog {
public:
    TurningMovie(VolumePane& pane, VolumeController& controller, const std::string& path)
        : QProgressDialog(tr("Recording the turning volume"), tr("Cancel"), 0, framesInTurn + 1,
                          pane.window()),
          m_pane(pane),
          m_controller(controller),
          m_path(path),
          m_first(controller.state().camera),
          m_movie(std::make_shared<PictureSequence>(path, framesInTurn, turningRate))
    {
        setObjectName("turningMovie");
        setWindowTitle(tr("Movie"));
        findChild<QProgressBar*>()->setTextVisible(false); // The bar is thinner than text.
        controller.setPlaying(false);
        connect(this, &QProgressDialog::canceled, this, &TurningMovie::stop);
        connect(&controller, &VolumeController::failed, this, &TurningMovie::stop);
        connect(&controller, &VolumeController::reported, this, &TurningMovie::takeFrame,
                Qt::QueuedConnection);
        turn();
    }

private:
    void turn()
    {
        m_isTurning = true;
        m_controller.edit([this](VolumeState& state) {
            state.camera = spun(m_first, 2 * std::numbers::pi * m_frames / framesInTurn);
        });
    }

    void takeFrame()
    {
        if (!m_isTurning || !m_controller.isUpToDate())
            return;
        m_isTurning = false;
        const auto write = [movie = m_movie,
                            picture = withChannelNames(m_pane.grabFramebuffer(), m_controller)] {
            movie->add(picture);
        };
        Workspace& workspace = m_controller.workspace();
        const auto next = m_generation.guard([this, &workspace] {
            if (++m_frames < framesInTurn) {
                turn();
                return setValue(m_frames);
            }
            workspace.saveWith(m_path, [movie = m_movie] { movie->commit(); });
            stop();
        });
        workspace.onFileThread(
            m_generation.guardFailure([this, &workspace](const Failure& failure) {
                emit workspace.saveFailed(failure);
                stop();
            }),
            [write, next] {
                write();
                next();
            });
    }

    void stop()
    {
        m_generation.advance();
        m_isTurning = false;
        m_controller.edit([this](VolumeState& state) { state.camera = m_first; });
        deleteLater();
    }

    VolumePane& m_pane;
    VolumeController& m_controller;
    std::string m_path;
    Camera m_first;
    std::shared_ptr<PictureSequence> m_movie;
    int m_frames = 0;
    bool m_isTurning = false;
    Generation m_generation{*this};
};

} // namespace

void askForTurningMovie(VolumePane& pane, VolumeController& controller)
{
    askWhereToSave(pane.window(), QObject::tr("MP4 movie (*.mp4)"),
                   nameBesideInput(controller.workspace(), "_volume.mp4"),
                   [&pane, &controller](const std::string& path) {
                       auto* movie = new TurningMovie(pane, controller, path);
                       movie->setWindowModality(Qt::WindowModal);
                       movie->show();
                   });
}

} // namespace slicewise
