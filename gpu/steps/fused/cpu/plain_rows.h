#pragma once

#include "gpu/cpu/rows.h"
#include "gpu/steps/crop/crop.h"
#include "gpu/steps/flip/flip.h"
#include "gpu/steps/threshold/threshold.h"

namespace slicewise::cpu {

// The stages that need only one row of their input for a row of their output.

template <class Real>
class CropRows final : public Rows<Real> {
public:
    CropRows(RowsPointer<Real> source, const Stage& stage)
        : m_source(std::move(source)),
          m_stage(stage),
          m_row(paddedRow<Real>(stage.in.rowElements()))
    {
    }

    void begin(const Slice& slice) override { m_source->begin(slice); }

    void make(int y, Real* out) override
    {
        const PixelBox& box = m_stage.as<CropOp>()->box;
        m_source->make(y + box.top, m_row.data());
        std::copy_n(&m_row[std::size_t(box.left) * m_stage.in.samples], m_stage.out.rowElements(),
                    out);
    }

private:
    RowsPointer<Real> m_source;
    const Stage& m_stage;
    std::vector<Real> m_row;
};

// It changes each row where it lies. A flip asks for another row too.
template <class Real>
class InPlaceRows final : public Rows<Real> {
public:
    InPlaceRows(RowsPointer<Real> source, const Stage& stage)
        : m_source(std::move(source)), m_stage(stage)
    {
    }

    void begin(const Slice& slice) override { m_source->begin(slice); }

    void make(int y, Real* out) override
    {
        const Shape& shape = m_stage.out;
        const int count = shape.rowElements();
        const auto* flip = m_stage.as<FlipOp>();
        m_source->make(flip ? flip->sourceRow(y, shape) : y, out);
        if (const auto* threshold = m_stage.as<ThresholdOp>()) {
            rowOps<Real>().markAbove(out, count, threshold->levelAs<Real>());
        } else if (!flip) {
            rowOps<Real>().convert(out, count, shape.type);
        } else if (flip->reversesColumns) {
            std::reverse(out, out + count);
            for (int x = 0; shape.samples > 1 && x < count; x += shape.samples)
                std::reverse(out + x, out + x + shape.samples);
        }
    }

private:
    RowsPointer<Real> m_source;
    const Stage& m_stage;
};

} // namespace slicewise::cpu
