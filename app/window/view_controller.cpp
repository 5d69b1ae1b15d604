#include "app/window/view_controller.h"

namespace slicewise {

void ViewController::openIntroduction()
{
    workspace().open(Input());
}

} // namespace slicewise
