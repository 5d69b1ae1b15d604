#pragma once

#include "gpu/lab/comparison.h"

class QJsonObject;

namespace slicewise {

std::string comparisonTable(const Comparison& comparison);
QJsonObject comparisonJson(const Comparison& comparison);

} // namespace slicewise
