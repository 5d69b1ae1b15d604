#pragma once

#include "gpu/core/stage.h"
#include "gpu/cpu/rows.h"

namespace slicewise::cpu {

template <class Real>
RowsPointer<Real> appendEdges(RowsPointer<Real> chain, const Stage& edges);

// Of the finite squared gradients, from which an automatic threshold is made.
struct SquareSum {
    double sum = 0;
    double count = 0;
};

class SquareSums {
public:
    virtual ~SquareSums() = default;
    virtual void begin(const Slice& slice) = 0;
    virtual SquareSum ofRow(int y) = 0;
};

template <class Real>
std::unique_ptr<SquareSums> appendSquareSums(RowsPointer<Real> chain, const Stage& edges);

} // namespace slicewise::cpu
