#include "app/machine/display_probe.h"

#include "app/machine/platform_plugins.h"

#include <QDir>
#include <QScopeGuard>

#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>
#include <xcb/xcb.h>

namespace slicewise {
namespace {

// Each platform is a name, which options may follow after a colon.
QStringList platformsToTry()
{
    QStringList platforms = qEnvironmentVariable("QT_QPA_PLATFORM").split(';', Qt::SkipEmptyParts);
    if (!qEnvironmentVariableIsEmpty("WAYLAND_DISPLAY") || qgetenv("XDG_SESSION_TYPE") == "wayland")
        platforms << "wayland";
    platforms << "xcb";
    platforms.removeDuplicates();
    return platforms;
}

bool socketAnswers(const QString& path)
{
    const QByteArray name = QFile::encodeName(path);
    sockaddr_un address{AF_UNIX, {}};
    if (name.size() >= qsizetype(sizeof(address.sun_path)))
        return false;
    std::copy(name.begin(), name.end(), address.sun_path);
    const int client = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
    if (client < 0)
        return false;
    const auto closer = qScopeGuard([client] { close(client); });
    return connect(client, reinterpret_cast<const sockaddr*>(&address), sizeof(address)) == 0;
}

// Looks for the socket where libwayland would, since that library need not be installed.
std::string compositorProblem()
{
    if (qEnvironmentVariableIsSet("WAYLAND_SOCKET"))
        return {}; // The compositor has handed over a connection.
    const QString name = qEnvironmentVariable("WAYLAND_DISPLAY", "wayland-0");
    if (socketAnswers(QDir(qEnvironmentVariable("XDG_RUNTIME_DIR", "/")).filePath(name)))
        return {};
    return "Wayland's \"" + name.toStdString() + "\" does not answer";
}

} // namespace

DisplayProbe::DisplayProbe() : m_connection(nullptr, xcb_disconnect)
{
    std::string absences;
    for (QStringList platforms = platformsToTry(); !platforms.empty(); platforms.removeFirst()) {
        const QString name = platforms.first().section(':', 0, 0).toLower();
        if (const std::string absence = serverProblem(name); !absence.empty()) {
            absences += (absences.empty() ? "" : ", and ") + absence;
        } else if (const std::string lack = platformPluginProblem(name); !lack.empty()) {
            m_missingPlugins += (m_missingPlugins.empty() ? "" : " ") + lack;
        } else {
            // The later ones stay in the list, for Qt to try if this one fails after all.
            qputenv("QT_QPA_PLATFORM", platforms.join(';').toLocal8Bit());
            return;
        }
    }
    m_problem =
        m_missingPlugins.empty() ? "There is no display: " + absences + "." : m_missingPlugins;
}

std::string DisplayProbe::serverProblem(const QString& platform)
{
    if (platform.startsWith("wayland"))
        return compositorProblem();
    if (platform != "xcb")
        return {};
    const std::string display = qgetenv("DISPLAY").toStdString();
    if (display.empty())
        return "DISPLAY is not set";
    m_connection.reset(xcb_connect(nullptr, nullptr));
    return xcb_connection_has_error(m_connection.get()) ? '"' + display + "\" does not answer" : "";
}

} // namespace slicewise
