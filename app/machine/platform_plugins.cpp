#include "app/machine/platform_plugins.h"

#include <QCoreApplication>
#include <QDir>
#include <QJsonObject>
#include <QPluginLoader>

#include <array>

namespace slicewise {
namespace {

// The files that offer the platform, in the order in which Qt would try them.
QStringList pluginFilesFor(const QString& platform)
{
    // Only with an application does Qt know the program's folder, and the qt.conf in it.
    std::string name = "slicewise";
    std::array<char*, 2> words{name.data()};
    int count = 1;
    const QCoreApplication application(count, words.data());

    QStringList folders;
    if (!qEnvironmentVariableIsEmpty("QT_QPA_PLATFORM_PLUGIN_PATH"))
        folders << qEnvironmentVariable("QT_QPA_PLATFORM_PLUGIN_PATH");
    for (const QString& root : QCoreApplication::libraryPaths())
        folders << root + "/platforms";

    QStringList files;
    for (const QString& folder : folders) {
        for (const QFileInfo& file : QDir(folder).entryInfoList({"*.so"}, QDir::Files)) {
            const QJsonObject facts = QPluginLoader(file.filePath()).metaData();
            const QStringList keys = facts["MetaData"]["Keys"].toVariant().toStringList();
            if (keys.contains(platform, Qt::CaseInsensitive))
                files << file.filePath();
        }
    }
    return files;
}

} // namespace

std::string platformPluginProblem(const QString& platform)
{
    const QString package = platform.startsWith("wayland") ? "qt6-wayland" : "qt6-qpa-plugins";
    QString problem = QString("Install %2: Qt has no plug-in for \"%1\".").arg(platform, package);
    for (const QString& file : pluginFilesFor(platform)) {
        QPluginLoader loader(file);
        if (loader.load())
            return {};
        problem =
            QString("Install %2 and what it needs: Qt's plug-in for \"%1\" does not load. %3.")
                .arg(platform, package, loader.errorString());
    }
    return problem.toStdString();
}

} // namespace slicewise
