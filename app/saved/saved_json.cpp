#include "app/saved/saved_json.h"

#include "app/io/input.h"
#include "app/io/input_file.h"
#include "app/io/input_text.h"
#include "app/report/qt_text.h"
#include "app/report/watch_json.h"
#include "app/saved/saved_text.h"
#include "gpu/core/error.h"
#include "gpu/core/words.h"

#include <QFile>
#include <QJsonDocument>

#include <filesystem>

namespace slicewise {
namespace {

bool isNamedJson(const std::string& input)
{
    return qt(input).endsWith(".json", Qt::CaseInsensitive);
}

// The input's text as UTF-8, however an editor has saved it. Empty unless it starts like an object.
QByteArray jsonIn(const std::string& input)
{
    if (input == builtInRecording || input == builtInWatch) {
        QFile resource(input == builtInWatch ? ":/watch.json" : ":/recording.json");
        return resource.open(QIODevice::ReadOnly) ? resource.readAll() : QByteArray();
    }
    if (std::error_code unknown;
        isSample(input) || std::filesystem::is_directory(input, unknown) || isFolderMark(input))
        return {};
    const InputFile file(input);
    const auto textUpTo = [&](std::size_t bytes) {
        return asUtf8(QByteArray::fromStdString(file.textUpTo(0, bytes)), u'{').trimmed();
    };
    if (const QByteArray start = textUpTo(4096); !start.startsWith('{')) {
        if (isNamedJson(input) && !start.contains('\0')) {
            file.fail(start.isEmpty() ? "it is empty"
                                      : "it is no workspace or comparison, which start with {");
        }
        return {};
    }
    if (constexpr std::size_t mostBytes = 256 << 20; file.size() > mostBytes)
        file.fail("it is too large to be a comparison");
    return textUpTo(file.size());
}

} // namespace

std::optional<QJsonObject> readJson(const std::string& input)
{
    const QByteArray json = jsonIn(input);
    if (json.isEmpty())
        return std::nullopt;
    QJsonParseError problem{};
    const QJsonDocument document = QJsonDocument::fromJson(json, &problem);
    if (problem.error != QJsonParseError::NoError)
        throw InputError(
            cannotRead(input, "the JSON is damaged (" + problem.errorString().toStdString() + ")"));
    return document.object();
}

std::optional<std::string> kindOfSavedFile(const std::string& input)
{
    QJsonObject json;
    try {
        json = readJson(input).value_or(QJsonObject());
    } catch (const InputError&) {
        if (isNamedJson(input)) // Raw pixels can start with a brace too.
            throw;
    }
    for (const QString& key : json.keys()) {
        if (isWord(key.toStdString(), "slicewise_workspace"))
            return "workspace";
        if (isWord(key.toStdString(), watch::watchKey))
            return "saved watch";
        if (isWord(key.toStdString(), "strategies"))
            return "saved comparison";
    }
    return std::nullopt;
}

void refuseSavedFile(const std::string& input)
{
    if (const auto kind = kindOfSavedFile(input)) {
        throw InputError(cannotRead(
            input, "it is a " + *kind + ", not a stack. Open it in the window, with no command"));
    }
}

} // namespace slicewise
