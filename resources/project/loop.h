#pragma once

#include "recipe.h"

#include <functional>

// Gets results on the device. They are ready for, and valid only for, work that it queues on the
// stream.
using Taker = std::function<void(const std::vector<Planes>& results, cudaStream_t stream)>;

class Loop {
public:
    virtual ~Loop() = default;

    // Takes the pixels of a stack with the sizes that it was made for. The stack must stay.
    virtual void load(const Stack& stack) = 0;

    // Goes through every slice, and waits. The taker may be empty.
    virtual void pass(const Taker& take) = 0;
};

// Does all that need not be done in a pass. The recipe must have its constants, and outlive the
// loop.
std::unique_ptr<Loop> makeLoop(Recipe& recipe, const Stack& stack);
