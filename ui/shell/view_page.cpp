#include "ui/shell/view_page.h"

#include <QLayout>

namespace slicewise {

int ViewPage::heightForWidth(int width) const
{
    return layout()->minimumHeightForWidth(width);
}

QWidget* ViewPage::subject()
{
    return this;
}

} // namespace slicewise
