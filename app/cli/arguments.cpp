#include "app/cli/arguments.h"

#include "app/io/input_text.h"
#include "app/report/qt_text.h"
#include "app/stream/share.h"
#include "gpu/recipe/flags.h"

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>

#include <QRegularExpression>

#include <filesystem>

namespace slicewise {
namespace {

std::string strategyHelp()
{
    std::string help = "Strategies:";
    for (const Strategy& strategy : allStrategies())
        help += " " + strategy.name;
    help += "\nFor grids of different sizes:";
    for (const Strategy& strategy : gridStrategies())
        help += " " + strategy.name;
    help += "\nTurn any of their knobs, as in preallocated+host=pinned+rows=packed:";
    for (const Knob& knob : allKnobs()) {
        help.append("\n  ").append(knob.name);
        for (const Knob::Setting& setting : knob.settings)
            help.append(&setting == knob.settings.data() ? "=" : "|").append(setting.name);
    }
    return help;
}

CLI::Option* addInput(CLI::App& command, Input& input)
{
    const auto add = [&](const char* name, const std::string& value, const char* help) {
        const auto set = [&input, name](const std::string& text) {
            setInputOption(input, name, text);
        };
        command.add_option_function<std::string>(name, set, help)->type_name(value)->group("Input");
    };
    add("--slices", "A:B", "Take planes A to B-1, counted from 0");
    add("--channel", "N", "Take one channel of a hyperstack, counted from 0");
    add("--frames", "A:B", "Take its time points A to B-1");
    add("--z", "A:B", "Take slices A to B-1 of every channel and time point");
    add("--variable", "NAME", "The MAT variable, the HDF5 data set, or the number of a series");
    add("--level", "N", "A resolution level of a multiscale input. 0 is the finest [0]");
    add("--axes", "LETTERS", "A file's axes, from y x c z t and s (samples), such as tzyx");
    add("--raw", "WxHxN:TYPE[:OFFSET][:be]", "The layout of a file without a header");
    add("--voxel", "X,Y,Z[UNIT]",
        "The size of a voxel, such as 0.2,0.2,1.5um, in place of the file's");
    add("--interval", "TIME",
        "The time between frames, such as 0.5s or 2min, in place of the file's");
    add("--hyperstack", "AXES",
        "The axes that its planes count through, the slowest first, such as tz5c3");
    add("--join", joinAxisNames.joined("|"),
        "The axis along which several files follow each other");
    return command
        .add_option(
            "INPUT", input.paths,
            "A file, several, a folder, sample:phantom, sample:ragged or sample:noise:WxHxN:TYPE")
        ->type_name("");
}

void addBackend(CLI::App& command, Arguments& arguments)
{
    const auto set = [&](const std::string& text) {
        arguments.device.backend = parseChoice(backendNames, "--backend", text);
    };
    command.add_option_function<std::string>("--backend", set, "auto falls back to the CPU [auto]")
        ->type_name(backendNames.joined("|"));
    const auto setCard = [&](const std::string& text) {
        arguments.device.card = parseIndex("--device", text);
    };
    command.add_option_function<std::string>("--device", setCard, "Which GPU, counted from 0 [0]")
        ->type_name("N");
    const auto setLimit = [&](const std::string& text) {
        arguments.device.mostBytes = parseMemoryLimit(text);
    };
    command
        .add_option_function<std::string>("--device-memory", setLimit,
                                          "Allocate no more on the device, such as 2GB [all]")
        ->type_name("SIZE");
}

void addWindowOptions(CLI::App& program, Arguments& arguments)
{
    addInput(program, arguments.input);
    addBackend(program, arguments);
    const auto setView = [&](const std::string& text) {
        arguments.view = parseChoice(viewNames, "--view", text);
    };
    program
        .add_option_function<std::string>("--view", setView,
                                          "The view to start in [the last, or compare]")
        ->type_name(viewNames.joined("|"));
    const auto setTheme = [&](const std::string& text) {
        arguments.theme = parseChoice(themeNames, "--theme", text);
    };
    program.add_option_function<std::string>("--theme", setTheme, "[the last, or dark]")
        ->type_name(themeNames.joined("|"));
    program
        .add_option("--screenshot", arguments.screenshot,
                    "Save the window at its first full result, and exit")
        ->type_name("FILE.png");
    program.add_flag("--force", arguments.force,
                     "Let the screenshot replace a file that is no earlier screenshot");
    program.add_option("--arrays-from", arguments.arraysFrom)->group(""); // For Python's show().
    addRecipeOptions(program);
}

std::vector<watch::Kind> kindsIn(const std::string& list)
{
    std::vector<watch::Kind> kinds;
    for (const QString& typed : qt(plainText(list))
                                    .replace('_', '-')
                                    .split(QRegularExpression("[,;\\s]+"), Qt::SkipEmptyParts)) {
        if (!isWord(typed.toStdString(), "any"))
            kinds.push_back(parseChoice(watch::kindNames, "--fail-on", typed.toStdString()));
        else
            std::ranges::transform(watch::kindNames.entries, std::back_inserter(kinds),
                                   [](const auto& entry) { return entry.value; });
    }
    if (kinds.empty())
        throw UsageError("--fail-on needs any, or some of " + watch::kindNames.joined(", ") + ".");
    return kinds;
}

void addWatchOptions(CLI::App& command, Arguments& arguments)
{
    command.add_flag("--try", arguments.tries,
                     "Run it again with freed blocks reused, and measure the gain");
    const auto addKinds = [&](const std::string& list) {
        std::ranges::copy(kindsIn(list), std::back_inserter(arguments.failingKinds));
    };
    command
        .add_option_function<std::string>(
            "--fail-on", addKinds, "Exit with 1 on such a finding, or if nothing could be watched")
        ->type_name("KIND,...|any")
        ->trigger_on_parse();
    command
        .add_option("--save", arguments.savePath, "Save the report, for programs and the window")
        ->type_name("FILE.json");
    command.add_flag("--force", arguments.force, "Let that replace a file that is no saved watch");
    command.add_flag("--window", arguments.opensWindow, "Show it live");
    command.footer("After the options: -- PROGRAM ARGS...\nKinds: " + watch::kindNames.joined(" "));
}

void addProcessOptions(CLI::App& command, Arguments& arguments)
{
    addInput(command, arguments.input)->required();
    command
        .add_option(
            "-o,--output", arguments.output,
            "A .tif, .ome.tif, .zarr, .nii, .nii.gz, .npy, .mat, .mp4 or .png, or FOLDER/ for "
            "PNGs. With {name} in it, each input is processed alone")
        ->type_name("OUTPUT")
        ->required();
    command.add_flag("--force", arguments.force, "Replace the output if it exists");
    command.add_flag("--partial", arguments.partial, "Go on though the input is incomplete");
    command.add_flag("--compress", arguments.compress,
                     "Deflate a TIFF, or pack a .zarr more tightly. It loses nothing");
    const auto setRate = [&](const std::string& text) {
        const double rate = typedNumber(plainText(text), Percent::Refused).value_or(0);
        if (!(rate >= 0.001 && rate <= 10000))
            throw UsageError("--fps must be a number from 0.001 to 10000, not \"" + text + "\".");
        arguments.framesPerSecond = rate;
    };
    command
        .add_option_function<std::string>("--fps", setRate,
                                          "A movie's frames a second [the input's own, or 10]")
        ->type_name("RATE");
    const auto setPart = [&](const std::string& text) { arguments.part = parsePartNumber(text); };
    command
        .add_option_function<std::string>("--part", setPart,
                                          "Make only part K, counted from 0, of N of the result")
        ->type_name("K/N");
    command.add_option("--strategy", arguments.strategy, "How to treat memory [fastest]")
        ->type_name("NAME");
    addRecipeOptions(command);
}

void addCommands(CLI::App& program, Arguments& arguments)
{
    const auto add = [&](Command command, const char* name, const char* help) -> CLI::App& {
        CLI::App& added = *program.add_subcommand(name, help)->group("Commands");
        added.callback([&arguments, command] { arguments.command = command; });
        if (command == Command::Watch)
            return added;
        if (command != Command::Steps)
            addBackend(added, arguments);
        if (command != Command::Process && command != Command::Code)
            added.add_flag("--json", arguments.json, "Print JSON");
        return added;
    };

    addInput(add(Command::Info, "info", "Describe a stack"), arguments.input);

    CLI::App& process = add(Command::Process, "process", "Apply a recipe and save the result");
    addProcessOptions(process, arguments);

    CLI::App& compare = add(Command::Compare, "compare",
                            "Race strategies and say what to change, or print a saved comparison");
    addInput(compare, arguments.input);
    compare.add_option("--strategies", arguments.strategies, "[" + arguments.strategies + "]")
        ->type_name("A,B,...|all|grids");
    const auto setSweep = [&](const std::string& text) {
        arguments.sweep = parseChoice(sweepAxisNames, "--sweep", text);
    };
    compare
        .add_option_function<std::string>("--sweep", setSweep,
                                          "Also race at other output sizes, or numbers of slices")
        ->type_name(sweepAxisNames.joined("|"));
    const auto setBudget = [&](const std::string& text) {
        constexpr double day = 86400;
        const std::string number = plainText(text);
        const double seconds =
            typedNumber(number.substr(0, number.find_first_of("sS")), Percent::Refused).value_or(0);
        if (!(seconds > 0 && seconds <= day))
            throw UsageError("--seconds must be a number above 0 and up to 86400, not \"" + text
                             + "\".");
        arguments.budget = Seconds(seconds);
    };
    compare
        .add_option_function<std::string>(
            "--seconds", setBudget,
            "The time that it may take. It races fewer slices if it must [10]")
        ->type_name("S");
    compare
        .add_option("--save", arguments.savePath,
                    "Save all of it for the window to open, or a page to pass on")
        ->type_name("FILE.json|REPORT.html");
    compare.add_option("--csv", arguments.csvPath, "Save the table")->type_name("FILE.csv");
    compare.add_option("--trace", arguments.tracePath, "Save a timeline that Perfetto opens")
        ->type_name("FILE.json");
    compare.add_flag("--force", arguments.force,
                     "Let these replace a file that is no earlier report of their kind");
    compare.footer(strategyHelp());
    addRecipeOptions(compare);

    addWatchOptions(add(Command::Watch, "watch",
                        "Run your own program, and say which lines waste the GPU's time"),
                    arguments);

    CLI::App& code =
        add(Command::Code, "code", "Write a CMake project that runs a recipe by one strategy");
    addInput(code, arguments.input);
    code.add_option("--strategy", arguments.strategy, "How its loop treats memory [fastest]")
        ->type_name("NAME");
    const auto setKind = [&](const std::string& text) {
        arguments.projectKind = parseChoice(projectKindNames, "--as", text);
    };
    code.add_option_function<std::string>(
            "--as", setKind,
            "A program that times itself, or a function for MATLAB and Octave [cuda]")
        ->type_name(projectKindNames.joined("|"));
    code.add_option("-o,--output", arguments.output, "The project's folder")
        ->type_name("FOLDER")
        ->required();
    code.add_flag("--force", arguments.force, "Replace the project's files if they exist");
    code.footer(strategyHelp());
    addRecipeOptions(code);

    add(Command::Steps, "steps", "List the steps of recipes, with their arguments")
        .add_flag("--markdown", arguments.markdown, "Print the manual's table")
        ->excludes("--json");

    add(Command::Doctor, "doctor", "Check the GPU and the display, and say how to mend them");
}

// The program's own options would otherwise be taken before a command, and have no effect.
void refuseWindowOptions(const CLI::App& program, const CLI::App& command)
{
    for (const CLI::Option* option : program.get_options()) {
        if (option->count() > 0 && option->get_name() != "--backend"
            && !option->get_name().starts_with("--device")) {
            const std::string given =
                option->get_positional() ? "\"" + option->results()[0] + "\"" : option->get_name();
            throw UsageError(given + " is out of place. See slicewise " + command.get_name()
                             + " --help.");
        }
    }
}

// A word processor turns an option's two hyphens into one dash, which would make it an input.
void mendTypesetDash(std::string& word)
{
    for (const std::string_view dash : {"\u2013", "\u2014"}) {
        if (std::error_code missing; word.starts_with(dash) && word.size() > dash.size() + 2
                                     && std::isalpha(static_cast<unsigned char>(word[dash.size()]))
                                     && word.find('.') >= word.find('=')
                                     && !std::filesystem::exists(word, missing))
            word.replace(0, dash.size(), "--");
    }
}

std::string measuringOptionOf(const CLI::App& compare)
{
    constexpr std::array others{"INPUT",   "--json",    "--save",   "--csv",          "--trace",
                                "--force", "--backend", "--device", "--device-memory"};
    for (const CLI::Option* option : compare.parse_order()) {
        if (std::ranges::count(others, option->get_name()) == 0)
            return option->get_name();
    }
    return {};
}

// How many of the words are slicewise's own. After "watch", the rest start at "--" or at the first
// that is no option, and are passed on untouched.
int countOwnWords(int count, const char* const* words)
{
    if (count < 2 || !isWord(words[1], "watch"))
        return count;
    int own = 2;
    for (; own < count && words[own] != std::string_view("--"); ++own) {
        std::string word = words[own];
        mendTypesetDash(word);
        if (!word.starts_with('-'))
            break;
        own += own + 1 < count && words[own + 1] != std::string_view("--")
               && (isWord(word, "--save") || isWord(word, "--fail-on"));
    }
    return own;
}

// CLI11 takes them last first. It would read an input called "[a]" as a list, and open "a".
std::vector<std::string> wordsToParse(int count, const char* const* words)
{
    std::vector<std::string> reversed;
    for (int i = count - 1; i > 0; --i) {
        std::string& word = reversed.emplace_back(words[i]);
        if (std::error_code missing;
            word.starts_with('[') && word.ends_with(']') && std::filesystem::exists(word, missing))
            word.insert(0, "./");
        mendTypesetDash(word);
    }
    return reversed;
}

} // namespace

std::optional<Arguments> parseArguments(int count, const char* const* words)
{
    Arguments arguments;
    CLI::App program("Resizes image stacks and finds their edges on the GPU, and races ways of "
                     "treating memory.\nWithout a command it opens the window.",
                     "slicewise");
    program.get_formatter()->label("SUBCOMMAND", "COMMAND");
    program.set_version_flag("--version", "slicewise " SLICEWISE_VERSION);
    program.require_subcommand(0, 1);
    addWindowOptions(program, arguments);
    addCommands(program, arguments);
    ignoreLetterCase(program);
    const int own = countOwnWords(count, words);
    arguments.program.assign(words + own + (own < count && words[own] == std::string_view("--")),
                             words + count);
    try {
        program.parse(wordsToParse(own, words));
    } catch (const CLI::Success& success) {
        program.exit(success);
        return std::nullopt;
    } catch (const CLI::ParseError& error) {
        throw UsageError(std::string(error.what()) + ". See slicewise --help.");
    }
    for (const CLI::App* command : program.get_subcommands())
        refuseWindowOptions(program, *command);
    if (arguments.command == Command::Watch && arguments.program.empty())
        throw UsageError("watch needs a program, as in: slicewise watch -- ./loop");
    const auto commands = program.get_subcommands();
    if (const CLI::App& command = commands.empty() ? program : *commands[0];
        command.get_option_no_throw("--steps")) {
        // The others have steps of their own, which --method and --border may be meant for.
        const bool hasDefaultSteps = arguments.command != Command::Process && !arguments.arraysFrom;
        arguments.recipe = recipeFrom(command, {hasDefaultSteps, true});
        arguments.namesSteps = givesSteps(command) || arguments.arraysFrom;
    }
    arguments.namesInput = program.count("INPUT") > 0;
    if (arguments.command == Command::Compare)
        arguments.measuringOption = measuringOptionOf(*commands[0]);
    for (std::string& path : arguments.input.paths)
        path = typedInput(path);
    arguments.strategy = strategyNamed(plainText(arguments.strategy)).name;
    return arguments;
}

} // namespace slicewise
