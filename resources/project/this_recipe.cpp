// The recipe: @RECIPE@
//@if hasFindings
//
// A step took a value from the whole stack. It stands here as the number that was found.
//@end

#include "steps.h"
//@if hasKernels

@DECLARATIONS@
//@end

//@if fused
// libslicewise makes one kernel of the steps in a text, where it can.
//@end
Steps stepsForEachSlice()
{
    Steps steps;
@STEPS@
    return steps;
}
//@if hasLaterSteps

Steps stepsAfterTheTotal()
{
    Steps steps;
@LATER_STEPS@
    return steps;
}
//@end
