#include "tests/fuzz/targets.h"

#include "app/explore/view_state_json.h"
#include "app/formats/format.h"
#include "app/formats/tiff/imagej_description.h"
#include "app/formats/tiff/ome_xml.h"
#include "app/io/input_text.h"
#include "app/report/comparison_report.h"
#include "app/report/watch_json.h"
#include "app/report/watch_report_text.h"
#include "app/saved/command_line.h"
#include "app/saved/comparison_file.h"
#include "app/workspace/workspace_file.h"
#include "gpu/backends/backends.h"
#include "gpu/engine/pipeline.h"
#include "gpu/expression/parser.h"
#include "gpu/recipe/flags.h"
#include "gpu/steps/stencil/cuda_source.h"

#include "gpu/recipe/steps_text.h"
#include "gpu/steps/kernel/kernel_text.h"
#include "tests/support/stencil_cases.h"
#include <QJsonDocument>
#include <QTemporaryDir>
#include <sys/mman.h>

namespace slicewise::test {
namespace {

void require(bool holds, const char* promise)
{
    if (!holds)
        throw std::logic_error(promise);
}

NewSource openAs(const char* formatName, const std::string& bytes, const ReadOptions& options = {})
{
    const Descriptor file(memfd_create("fuzz", 0));
    require(write(file.get(), bytes.data(), bytes.size()) == std::ssize(bytes),
            "the file is written");
    const Format& format = *formatNamed(formatName);
    const Opening opening(
        std::make_shared<const InputFile>("/proc/self/fd/" + std::to_string(file.get())), options);
    if (format.recognise(opening) == Match::No)
        throw InputError("It is of another format.");
    return format.read(opening);
}

void readAsFile(const char* formatName, const std::string& bytes, const ReadOptions& options = {})
{
    const NewSource source = openAs(formatName, bytes, options);
    const StackInfo& info = source->info();
    require(info.planes > 0 && info.axes.product() == info.planes, "the axes hold the planes");
    require(info.shape.bytes() <= 64 * bytes.size(), "a plane is no larger than its file allows");
    voxelText(info.calibration);
    for (const int plane : {0, info.planes - 1})
        source->read(plane, HostStack(source->shape(plane), 1)[0]);
}

// A few bytes of these formats may rightly stand for a huge plane, so only its corner is read.
void readCorners(const PlaneSource& source)
{
    const StackInfo& info = source.info();
    require(info.planes > 0, "there are planes");
    voxelText(info.calibration);
    for (const int plane : {0, info.planes - 1}) {
        const Shape shape = source.shape(plane);
        const int width = std::min(shape.width, 40);
        const int height = std::min(shape.height, 40);
        const PixelBox box{shape.width - width, shape.height - height, width, height};
        if (info.isTiled || shape.bytes() < 1 << 20)
            source.readBox(plane, box, HostStack(shapeOf(box, shape), 1)[0]);
    }
}

// The bytes are a store's files in turn, each after a line "==> NAME".
void zarr(const std::string& bytes)
{
    const QTemporaryDir store;
    const std::string_view mark = "\n==> ";
    for (std::size_t at = bytes.find(mark); at != std::string::npos;) {
        const std::size_t name = at + mark.size();
        const std::size_t start = std::min(bytes.find('\n', name), bytes.size() - 1) + 1;
        at = bytes.find(mark, start);
        const QString path = QString::fromStdString(bytes.substr(name, start - name)).trimmed();
        if (path.contains("..") || path.startsWith('/'))
            continue;
        QFile file(store.filePath(path));
        if (QFileInfo(file).dir().mkpath(".") && file.open(QIODevice::WriteOnly))
            file.write(QByteArray::fromStdString(bytes.substr(start, at - start)));
    }
    const std::string first = markInFolder(store.path().toStdString());
    if (first.empty())
        throw InputError("It is no store.");
    readCorners(*formatNamed("zarr")->read({std::make_shared<const InputFile>(first), {}}));
}

void outputRecord(const std::string& bytes)
{
    const auto found = parseRecord(bytes);
    if (!found)
        throw InputError("It is no record.");
    require(parseRecord(recordText(*found)).has_value(), "what is written is read");
}

void imageJ(const std::string& bytes)
{
    const auto found = parseImageJ(bytes);
    if (!found)
        throw InputError("It is not ImageJ's.");
    require(found->images > 0 && std::min({found->axes.c, found->axes.z, found->axes.t}) > 0,
            "counts are positive");
    voxelText(found->calibration);
    require(parseImageJ(imageJText({}, found->calibration, false)).has_value(),
            "what is written is read");
}

void ome(const std::string& bytes)
{
    const auto document = parseOme(bytes);
    if (!document)
        throw InputError("The XML is damaged.");
    for (const OmeImage& image : document->images)
        voxelText(image.calibration);
}

void raw(const std::string& bytes)
{
    Input input;
    setInputOption(input, "--raw", bytes);
    Input again;
    for (const auto& [name, value] : inputOptionsOf(input))
        setInputOption(again, name, value);
    require(again == input, "what is written is read");
    readAsFile("raw", std::string(4096, 'x'), input.options);
}

void stencil(const std::string& bytes)
{
    static const auto device = openDevice(Backend::Cpu).device;
    const Recipe recipe = stencilRecipe(parseStencil(bytes, {{"S", -3}}, UnknownNames::StartAtOne),
                                        borderNames.entries[bytes.size() % 4].value);
    require(parseRecipe(optionText(recipe)) == recipe, "what is written is read");
    const HostStack plane({19, 5, 1 + static_cast<int>(bytes.size() % 3), PixelType::Int16}, 1);
    std::memset(plane[0].data, 7, plane.shape().bytes());
    cudaSourceOf(plan(recipe, plane.shape()).allStages()[0]);
    NullSink nowhere;
    Pipeline(*device, recipe, {}).push(plane.batch(), nowhere);
}

void steps(const std::string& bytes)
{
    Recipe recipe;
    try {
        recipe.steps = parseSteps(bytes);
    } catch (const Mistake& mistake) {
        require(mistake.place.begin <= mistake.place.end && mistake.place.end <= bytes.size(),
                "a mistake lies within the text");
        pointedOut(mistake, "The text", bytes);
        throw;
    }
    require(parseSteps(stepsText(recipe.steps)) == recipe.steps, "what is written is read");
    require(parseRecipe(optionText(recipe)) == recipe, "what is written as options is read");
    plan(recipe, Shape{40, 30, 3}).inputFor({0, 0, 1, 1});
}

void kernel(const std::string& bytes)
{
    Recipe recipe{parseSteps("kernel('a.cu')")};
    recipe.steps[0].editKernel([&](KernelFile& file) {
        file.source = std::make_shared<const KernelSource>(parseKernel(bytes, "a.cu"));
    });
    for (const Stage& stage : plan(recipe, Shape{40, 30}).allStages()) {
        if (const auto* op = stage.as<UsersKernelOp>())
            runtimeSourceOf(*op, IndexChecks::On);
    }
}

QJsonObject jsonOf(const std::string& bytes)
{
    return QJsonDocument::fromJson(QByteArray::fromStdString(bytes)).object();
}

void workspace(const std::string& bytes)
{
    const auto saved = workspaceFrom(jsonOf(bytes), "/nowhere/workspace.json");
    if (!saved)
        throw InputError("It is no workspace.");
    viewStateJson(*saved->parts.find<ViewState>());
    commandLineFor(saved->input, saved->recipe, "cpu");
    plan(saved->recipe, Shape{40, 30});
}

void comparison(const std::string& bytes)
{
    const Comparison saved = readComparison(jsonOf(bytes), "comparison.json");
    comparisonTable(saved);
    comparisonCsv(saved);
    comparisonHtml(saved);
    comparisonTrace(saved);
    comparisonJson(saved, Detail::FiguresAndPlots);
    for (const LaneResult& lane : saved.lanes) {
        if (lane.trace)
            memoryOverTime(*lane.trace);
    }
}

void savedWatch(const std::string& bytes)
{
    const auto saved = watch::watchFrom(jsonOf(bytes));
    if (!saved)
        throw InputError("It is no watch.");
    reportText(*saved);
    for (const watch::ProcessReport& process : saved->processes) {
        for (const Span& span : process.trace->spans)
            require(span.row < std::ssize(process.trace->rowNames)
                        && span.label < std::ssize(process.trace->labels),
                    "a span has its names");
    }
    require(watch::watchFrom(watchJson(*saved)).has_value(), "what is written is read");
}

} // namespace

const std::map<std::string, FuzzTarget> fuzzTargets{
    {"npy", [](const std::string& bytes) { readAsFile("npy", bytes); }},
    {"mrc", [](const std::string& bytes) { readAsFile("mrc", bytes); }},
    {"nifti", [](const std::string& bytes) { readCorners(*openAs("nifti", bytes)); }},
    {"tiff", [](const std::string& bytes) { readCorners(*openAs("tiff", bytes)); }},
    {"zarr", zarr},
    {"record", outputRecord},
    {"imagej", imageJ},
    {"ome", ome},
    {"raw", raw},
    {"stencil", stencil},
    {"steps", steps},
    {"kernel", kernel},
    {"workspace", workspace},
    {"comparison", comparison},
    {"watch", savedWatch},
};

bool feed(FuzzTarget target, const std::string& bytes)
{
    try {
        target(bytes);
        return true;
    } catch (const Error&) {
        return false;
    }
}

} // namespace slicewise::test
