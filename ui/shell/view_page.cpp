#include "ui/shell/view_page.h"

namespace slicewise {

QWidget* ViewPage::subject()
{
    return this;
}

} // namespace slicewise
