#include "gpu/steps/stencil/cpu/stencil_rows.h"

#include "gpu/steps/stencil/cpu/stencil_ops.h"

#include <map>
#include <utility>

namespace slicewise::cpu {
namespace {

// Walks the tree once for each piece of a row, so that the values under way stay in the cache.
template <class Real>
class StencilRows final : public Rows<Real> {
public:
    StencilRows(RowsPointer<Real> source, const Stage& stage)
        : m_source(std::move(source)),
          m_op(*stage.as<StencilOp>()),
          m_in(stage.in),
          m_elements(stage.out.rowElements()),
          m_reach(reachOf(m_op.stencil)),
          m_rim(m_op.rim()),
          m_pixels(m_op.stencil.offsets.size())
    {
        shareOutRings();
        std::size_t depth = 0;
        for (const Stencil::Node& node : m_op.stencil.tree) {
            depth = depth + 1 - node.operands();
            m_stack.resize(std::max(m_stack.size(), depth));
            if (node.op == Stencil::Op::Number || node.op == Stencil::Op::Parameter) {
                const double value = node.op == Stencil::Op::Number
                                         ? node.number
                                         : m_op.stencil.parameters[node.index].value;
                m_constants.insert(m_constants.end(), piece, static_cast<Real>(value));
            }
        }
        m_values.resize(m_stack.size() * piece);
    }

    void begin(const Slice& slice) override
    {
        m_source->begin(slice);
        for (RowRing<Real>& ring : m_rings)
            ring.forget();
    }

    void make(int y, Real* out) override
    {
        for (std::size_t i = 0; i < m_pixels.size(); ++i) {
            const Stencil::Offset& offset = m_op.stencil.offsets[i];
            m_pixels[i] = sourceRow(m_rings[m_ringOf[i]], y + m_rim.above + offset.dy)
                          + (m_rim.left + offset.dx) * m_in.samples;
        }
        for (int x = 0; x < m_elements; x += piece)
            evaluate(x, std::min(piece, m_elements - x), out + x);
    }

private:
    static constexpr int piece = 256;

    // Rows that are far apart have rings of their own, so the rows between are never held.
    void shareOutRings()
    {
        constexpr int rowsInRing = 8;
        std::map<int, std::vector<std::size_t>> byGroup;
        for (std::size_t i = 0; i < m_pixels.size(); ++i)
            byGroup[(m_op.stencil.offsets[i].dy + m_reach.above) / rowsInRing].push_back(i);
        m_ringOf.resize(m_pixels.size());
        for (const auto& [group, members] : byGroup) {
            for (const std::size_t member : members)
                m_ringOf[member] = m_rings.size();
            m_rings.emplace_back(m_in.rowElements(), members.size() == 1 ? 1 : rowsInRing,
                                 std::max(m_reach.left, m_reach.right) * m_in.samples);
        }
    }

    const Real* sourceRow(RowRing<Real>& ring, int wanted)
    {
        return ring.at(wanted, [&](Real* row) {
            const auto y = borderIndex(m_op.border, wanted, m_in.height);
            if (y)
                m_source->make(*y, row);
            else
                std::fill_n(row, m_in.rowElements(), Real(0));
            fillMargins(row, m_in, m_reach.left, m_reach.right, m_op.border);
        });
    }

    void evaluate(int x, int count, Real* out)
    {
        const Real* constant = m_constants.data();
        std::size_t depth = 0;
        for (const Stencil::Node& node : m_op.stencil.tree) {
            if (node.op == Stencil::Op::Pixel) {
                m_stack[depth++] = m_pixels[node.index] + x;
            } else if (node.operands() == 0) {
                m_stack[depth++] = std::exchange(constant, constant + piece);
            } else {
                const Real* const last = m_stack[depth - 1];
                depth -= node.operands() - 1;
                Real* const result =
                    &node == &m_op.stencil.tree.back() ? out : &m_values[(depth - 1) * piece];
                applyToRows(node.op, m_stack[depth - 1], last, count, result);
                m_stack[depth - 1] = result;
            }
        }
        if (m_stack[0] != out)
            std::copy_n(m_stack[0], count, out);
    }

    RowsPointer<Real> m_source;
    const StencilOp& m_op;
    Shape m_in;
    int m_elements;
    Reach m_reach;
    Reach m_rim;
    std::vector<RowRing<Real>> m_rings;
    std::vector<std::size_t> m_ringOf; // These two are by offset.
    std::vector<const Real*> m_pixels;
    std::vector<Real> m_constants; // A piece for each, in the tree's order.
    std::vector<Real> m_values;    // A piece for each place on the stack.
    std::vector<const Real*> m_stack;
};

} // namespace

template <class Real>
RowsPointer<Real> appendStencil(RowsPointer<Real> chain, const Stage& stencil)
{
    return std::make_unique<StencilRows<Real>>(std::move(chain), stencil);
}

template RowsPointer<float> appendStencil(RowsPointer<float>, const Stage&);
template RowsPointer<double> appendStencil(RowsPointer<double>, const Stage&);

} // namespace slicewise::cpu
