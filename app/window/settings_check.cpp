#include "app/window/settings_check.h"

#include "app/io/input_text.h"
#include "app/report/qt_text.h"
#include "app/saved/saved_text.h"
#include "app/window/theme_names.h"
#include "app/workspace/view_format.h"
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

// Returns false if the file needs mending and cannot be written.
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

void checkChoice(const QSettings& store, const SettingKey& key, QStringList& problems)
{
    if (key.accepts && store.contains(key.name)
        && !key.accepts(store.value(key.name).toString().toStdString()))
        problems << QString("%1 must be one of %2").arg(key.name, qt(key.choices));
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
    checkChoice(store, {"view", viewNames}, problems);
    checkChoice(store, {"theme", themeNames}, problems);
    for (const ViewFormat& format : viewFormats()) {
        for (const SettingKey& key : format.settings)
            checkChoice(store, key, problems);
    }
    checkRecentOptions(store, problems);
    if (store.status() == QSettings::FormatError)
        problems << "a line is not of the form key=value";
    if (problems.isEmpty())
        return {};
    return QString("Some settings in \"%1\" were not used: %2.").arg(path, problems.join("; "));
}

} // namespace slicewise
