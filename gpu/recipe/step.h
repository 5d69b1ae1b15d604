#pragma once

#include "gpu/core/stage.h"
#include "gpu/recipe/argument.h"

#include <functional>
#include <map>
#include <span>

namespace slicewise {

class Planner;
struct Geometry;

// What a step does to the values of pixels.
enum class Effect {
    Keeps,    // It moves them, or gives them another type.
    Blends,   // They remain intensities.
    Measures, // They become another quantity, such as a gradient.
    Masks,    // They become 0 or 255.
};

// What the rest of the program may know of a step without knowing which step it is.
struct StepTraits {
    Effect effect = Effect::Keeps;
    bool isProportional = true; // Floating-point input times a factor gives the result times it.
    Reduction reduction = Reduction::None; // It folds planes together,
    Along along = Along::Both;             // along these axes.
    int levels = 0;                        // It turns each plane into so many results.
    bool mayFollowLevels = false;
    bool mayLoseValues = false; // By clipping them, or by turning NaN into 0.
    bool fixesSize = false;     // Planes of any size come out with the same.
    bool readsSlice = false;    // Its result depends on the slice's index.
    bool readsPlace = false;    // Its result depends on the pixel's row or column.
    const char* wholeStackArgument =
        nullptr;                     // The argument whose value only the whole stack can tell.
    bool findsForEachVolume = false; // That value is one for each frame too, not only each channel.
    bool readsAlongZ = false;        // It works on volumes, and not on each plane alone.
};

// How a step learns what it needs from the whole stack, in a pass of its own before the real one.
struct PrepassRules {
    // Adds stages that turn the step's input into a few numbers.
    void (*plan)(const Step& step, Planner& planner) = nullptr;
    // Takes one plane's numbers into what is known of its channel, which starts empty in each pass.
    // earlier is what the pass before has found.
    void (*add)(const Plane& numbers, std::span<const double> earlier,
                std::vector<double>& known) = nullptr;
    // The value that that argument then has.
    Value (*value)(std::span<const double> known) = nullptr;

    // Optional: boils down what is known at the end of a pass, and says if it takes another.
    void (*conclude)(std::vector<double>& known) = nullptr;
    bool (*needsAnotherPass)(std::span<const double> known) = nullptr;
};

// For a step with an argument of the type Level.
struct LevelRules {
    Step (*below)(const Step& step) =
        nullptr; // The step that gives the values which the level cuts.
    double (*automatic)(double rootMeanSquare) =
        nullptr; // The level that one plane gets by itself.
};

// The one description of a kind of step. Its text, its card and its help all come from here.
struct StepKind {
    const char* name;
    const char* help;
    const char* example; // A new card starts as this.
    std::vector<Argument> arguments;
    // Adds its stages, with the geometry that each gives and the input that each needs. Throws
    // UsageError if the step cannot be applied to such planes.
    void (*plan)(const Step& step, Planner& planner);
    StepTraits (*traits)(const Step& step);

    // The rest is only for the steps that need it.
    const char* synonym = "";
    PrepassRules prepass = {};
    std::string (*exampleFor)(const Geometry& input) = nullptr; // Where another suits better.
    LevelRules level = {};
    std::string (*kernelText)(const Stage& stage) = nullptr; // CUDA that is written for the user.
};

// In the order of gpu/steps/list.inc.
std::span<const StepKind* const> allStepKinds();

// Letter case does not matter. Null if there is none.
const StepKind* findStepKind(std::string_view name);

// A kind of step with a value for each of its arguments.
class Step {
public:
    // The arguments start at their defaults, and those without one must then be set.
    explicit Step(const StepKind& kind);

    const StepKind& kind() const { return *m_kind; }
    StepTraits traits() const { return m_kind->traits(*this); }

    const Value& value(std::string_view argument) const { return m_values[indexOf(argument)]; }
    // Its alternative is then left out, and what no longer applies goes back to its default.
    Step& set(std::string_view argument, Value value);
    bool applies(const Argument& argument) const;

    // Null if the argument holds something else.
    template <class T>
    const T* find(std::string_view argument) const
    {
        return std::get_if<T>(&value(argument));
    }
    double number(std::string_view argument) const { return std::get<double>(value(argument)); }
    int whole(std::string_view argument) const { return static_cast<int>(number(argument)); }
    bool is(std::string_view argument, std::string_view word) const;
    template <class Enum, std::size_t Count>
    Enum choice(std::string_view argument, const Names<Enum, Count>& names) const
    {
        return names.find(std::get<std::string>(value(argument))).value();
    }

    // The arrays that it reads, and the parameters of its expression or kernel.
    std::vector<std::string> arrayNames() const;
    std::vector<Stencil::Parameter> parameters() const;

    // Does nothing if it has no such parameter. Throws UsageError if the value cannot be used.
    void setParameter(const std::string& name, double value);

    // Null, and nothing to edit, unless it is the user's kernel.
    const KernelFile* kernel() const;
    void editKernel(const std::function<void(KernelFile&)>& edit);

    bool needsPrepass() const;

    bool operator==(const Step&) const = default;

    bool isOn = true;
    std::map<int, std::vector<double>> findings; // What its prepass has found, by findingsKeyOf().

private:
    std::size_t indexOf(std::string_view argument) const;

    const StepKind* m_kind;
    std::vector<Value> m_values;
};

Value defaultOf(const Argument& argument);

} // namespace slicewise
