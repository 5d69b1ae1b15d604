#pragma once

#include "app/io/input.h"
#include "gpu/recipe/plan.h"

#include <QString>

namespace slicewise {

// An exception as a value, which can pass from thread to thread and through signals.
struct Failure {
    Failure() = default;
    explicit Failure(const std::exception& error)
        : message(messageOf(error)),
          isUsage(dynamic_cast<const UsageError*>(&error) != nullptr),
          mayBeRaw(dynamic_cast<const UnknownFormat*>(&error) != nullptr)
    {
        if (const auto* several = dynamic_cast<const ChoiceNeeded*>(&error))
            choices = several->choices;
        if (const auto* unfit = dynamic_cast<const UnfitStep*>(&error))
            unallowedKernel = unfit->unallowedKernel;
    }

    QString message;
    bool isUsage = false;
    bool mayBeRaw = false;
    std::string unallowedKernel; // The path of one that the user may allow.
    std::vector<Choice> choices; // The arrays or series of an input that needs one to be named.
    Input input;                 // The input that could not be opened, if that is what failed.
};

} // namespace slicewise
