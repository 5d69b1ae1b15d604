#pragma once

#include <QFileSystemWatcher>
#include <QTimer>
#include <functional>
#include <memory>
#include <set>
#include <string>

namespace slicewise {

// Tells when files may have been saved, also by an editor that replaces them with new ones.
class FileWatcher {
public:
    // changed() is called on this thread, a moment after the first change.
    explicit FileWatcher(const std::function<void()>& changed);

    void add(const std::string& path);
    const std::set<std::string>& paths() const { return m_paths; }

private:
    void renew();

    std::set<std::string> m_paths;
    std::unique_ptr<QFileSystemWatcher> m_watcher; // Most windows never need one.
    QTimer m_pause;
};

} // namespace slicewise
