#include "app/window/settings_check.h"

#include "app/explore/view_state.h"
#include "app/io/input_text.h"
#include "app/report/qt_text.h"
#include "app/saved/saved_text.h"
#include "app/workspace/view.h"
#include "gpu/core/error.h"

#include <QFile>
#include <QSaveFile>
#include <QSettings>

namespace slicewise {
namespace {

QByteArray withPlainKeys(QByteArray text)
{
    QByteArrayList lines = text.replace("\r\n", "\n").replace('\r', '\n').split('\n');
    for (QByteArray& line : lines) {
        if (line.trimmed().toLower() == "[general]") {
            line = "[General]";
        } else if (!line.startsWith(';')) {
            const qsizetype end = line.contains('=') ? line.indexOf('=') : line.size();
            line = line.first(end).toLower() + line.sliced(end);
        }
    }
    return lines.join('\n');
}

// False if the file needs it and cannot be written.
bool mendFile(const QString& path)
{
    QFile file(path);
    if (!file.open(QIODevice::ReadOnly))
        return !file.exists();
    const QByteArray saved = file.readAll();
    const QByteArray plain = withPlainKeys(asUtf8(saved, u'['));
    if (plain == saved)
        return true;
    QSaveFile mended(path);
    return mended.open(QIODevice::WriteOnly) && mended.write(plain) == plain.size()
           && mended.commit();
}

template <class Value, std::size_t Count>
void checkChoice(const QSettings& store, const char* key, const Names<Value, Count>& names,
                 QStringList& problems)
{
    if (store.contains(key) && !names.find(store.value(key).toString().toStdString()))
        problems << QString("%1 must be one of %2").arg(key, qt(names.joined(", ")));
}

void checkRecentOptions(const QSettings& store, QStringList& problems)
{
    for (const QString& key : store.allKeys()) {
        if (!key.startsWith("recent/") || !key.endsWith("/options"))
            continue;
        const QStringList words = store.value(key).toStringList();
        try {
            Input input;
            for (qsizetype i = 0; i < words.size(); i += 2)
                setInputOption(input, words[i].toStdString(), words.value(i + 1).toStdString());
        } catch (const UsageError&) {
            problems << QString("%1 is not valid").arg(key);
        }
    }
}

} // namespace

QString checkSettingsFile(const QString& path)
{
    QStringList problems;
    if (!mendFile(path))
        problems << "the file cannot be read, or needs saving as UTF-8 and cannot be written";
    const QSettings store(path, QSettings::IniFormat);
    constexpr Names<bool, 2> switchNames{{{{true, "true", {"1"}}, {false, "false", {"0"}}}}};
    checkChoice(store, "view", viewNames, problems);
    checkChoice(store, "theme", themeNames, problems);
    checkChoice(store, "arrangement", arrangementNames, problems);
    checkChoice(store, "orthogonal_views", switchNames, problems);
    checkRecentOptions(store, problems);
    if (store.status() == QSettings::FormatError)
        problems << "a line is not of the form key=value";
    if (problems.isEmpty())
        return {};
    return QString("Some settings in \"%1\" were not used: %2.").arg(path, problems.join("; "));
}

} // namespace slicewise
