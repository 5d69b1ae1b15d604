#include "app/workspace/file_watcher.h"

#include "app/report/qt_text.h"

#include <QFileInfo>

namespace slicewise {

FileWatcher::FileWatcher(const std::function<void()>& changed)
{
    m_pause.setSingleShot(true);
    m_pause.setInterval(100);
    QObject::connect(&m_pause, &QTimer::timeout, [this, changed] {
        renew();
        changed();
    });
}

void FileWatcher::add(const std::string& path)
{
    if (!m_watcher) {
        m_watcher = std::make_unique<QFileSystemWatcher>();
        // A folder that never rests must not put the call off for ever.
        for (const auto signal :
             {&QFileSystemWatcher::fileChanged, &QFileSystemWatcher::directoryChanged}) {
            QObject::connect(m_watcher.get(), signal, &m_pause, [this] {
                if (!m_pause.isActive())
                    m_pause.start();
            });
        }
    }
    m_paths.insert(path);
    renew();
}

// A file that has been replaced is no longer watched, so its folder is watched too.
void FileWatcher::renew()
{
    for (const std::string& path : m_paths) {
        for (const QString& name : {qt(path), QFileInfo(qt(path)).absolutePath()}) {
            if (QFileInfo::exists(name) && !m_watcher->files().contains(name)
                && !m_watcher->directories().contains(name))
                m_watcher->addPath(name);
        }
    }
}

} // namespace slicewise
