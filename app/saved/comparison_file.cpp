#include "app/saved/comparison_file.h"

#include "app/io/input_file.h"
#include "app/io/input_text.h"
#include "app/report/comparison_report.h"
#include "app/report/qt_text.h"
#include "app/saved/command_line.h"
#include "app/saved/report_file.h"
#include "app/saved/saved_text.h"
#include "gpu/core/error.h"
#include "gpu/recipe/flags.h"

#include <QFile>
#include <QJsonDocument>

namespace slicewise {
namespace {

// As UTF-8, however an editor has saved it. Empty if it does not start like an object.
QByteArray jsonIn(const std::string& input)
{
    if (input == builtInRecording) {
        QFile resource(":/recording.json");
        return resource.open(QIODevice::ReadOnly) ? resource.readAll() : QByteArray();
    }
    if (std::error_code unknown; isSample(input) || std::filesystem::is_directory(input, unknown))
        return {};
    const InputFile file(input);
    const auto textUpTo = [&](std::size_t bytes) {
        return asUtf8(QByteArray::fromStdString(file.textUpTo(0, bytes)), u'{').trimmed();
    };
    if (const QByteArray start = textUpTo(4096); !start.startsWith('{')) {
        if (qt(input).endsWith(".json", Qt::CaseInsensitive) && !start.contains('\0')) {
            file.fail(start.isEmpty() ? "it is empty"
                                      : "it is no workspace or comparison, which start with {");
        }
        return {};
    }
    if (constexpr std::size_t mostBytes = 256 << 20; file.size() > mostBytes)
        file.fail("it is too large to be a comparison");
    return textUpTo(file.size());
}

ReportKind kindOf(ComparisonFormat format)
{
    return format == ComparisonFormat::Csv     ? ReportKind::Table
           : format == ComparisonFormat::Html  ? ReportKind::Page
           : format == ComparisonFormat::Trace ? ReportKind::Trace
                                               : ReportKind::Comparison;
}

} // namespace

ComparisonFormat savedFormatOf(const std::string& path)
{
    return qt(path).section('.', -1).startsWith("htm", Qt::CaseInsensitive)
               ? ComparisonFormat::Html
               : ComparisonFormat::Json;
}

ComparisonFile::ComparisonFile(const std::string& path, ComparisonFormat format, bool isForced)
    : m_file(path, isForced || holdsEarlierReport(path, kindOf(format))), m_format(format)
{
}

void ComparisonFile::save(const Comparison& comparison)
{
    std::string text;
    if (m_format == ComparisonFormat::Csv)
        text = comparisonCsv(comparison);
    else if (m_format == ComparisonFormat::Html)
        text = comparisonHtml(comparison);
    else if (m_format == ComparisonFormat::Trace)
        text = comparisonTrace(comparison);
    else
        text = QJsonDocument(comparisonJson(comparison, Detail::FiguresAndPlots))
                   .toJson(QJsonDocument::Compact)
                   .toStdString()
               + '\n';
    m_file.write(std::as_bytes(std::span(text)));
    m_file.commit();
}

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

void refuseSavedFile(const std::string& input)
{
    // Raw pixels can start with a brace too, so the name has to agree.
    const auto json =
        qt(input).endsWith(".json", Qt::CaseInsensitive) ? readJson(input) : std::nullopt;
    for (const QString& key : json.value_or(QJsonObject()).keys()) {
        const bool isWorkspace = isWord(key.toStdString(), "slicewise_workspace");
        if (isWorkspace || isWord(key.toStdString(), "strategies")) {
            throw InputError(cannotRead(
                input, std::string("it is a ") + (isWorkspace ? "workspace" : "saved comparison")
                           + ", not a stack. Open it in the window, with no command"));
        }
    }
}

Comparison readComparison(const QJsonObject& json, const std::string& input)
{
    try {
        Comparison comparison = comparisonFrom(json);
        try {
            comparison.recipe = optionText(parseRecipe(comparison.recipe));
        } catch (const UsageError& error) {
            std::string cause = error.what();
            throw Error("its recipe, " + comparison.recipe + ", is wrong. "
                        + cause.erase(cause.size() - cause.ends_with('.')));
        }
        comparison.input = typedInput(comparison.input);
        if (comparison.command.empty())
            comparison.command = compareCommandFor(comparison.input, comparison);
        return comparison;
    } catch (const Error& error) {
        throw InputError(cannotRead(input, error.what()));
    }
}

} // namespace slicewise
