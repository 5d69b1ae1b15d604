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
            if (isSameInWholePlane(node))
                m_constants.resize(m_constants.size() + piece);
        }
        m_values.resize(m_stack.size() * piece);
    }

    void begin(const Slice& slice) override
    {
        m_source->begin(slice);
        m_extras = slice.extras;
        for (RowRing<Real>& ring : m_rings)
            ring.forget();
        Real* constant = m_constants.data();
        for (const Stencil::Node& node : m_op.stencil.tree) {
            if (isSameInWholePlane(node))
                constant = std::fill_n(constant, piece, static_cast<Real>(valueOf(node)));
        }
    }

    void make(int y, Real* out) override
    {
        for (std::size_t i = 0; i < m_pixels.size(); ++i) {
            const Stencil::Offset& offset = m_op.stencil.offsets[i];
            m_pixels[i] = sourceRow(m_rings[m_ringOf[i]], offset.array, y + m_rim.above + offset.dy)
                          + (m_rim.left + offset.dx) * m_in.samples;
        }
        for (int x = 0; x < m_elements; x += piece)
            evaluate(x, y, std::min(piece, m_elements - x), out + x);
    }

private:
    using Op = Stencil::Op;

    static constexpr int piece = 256;

    static bool isSameInWholePlane(const Stencil::Node& node)
    {
        return node.op == Op::Number || node.op == Op::Parameter || node.op == Op::Slice;
    }

    double valueOf(const Stencil::Node& node) const
    {
        if (node.op != Op::Parameter)
            return node.op == Op::Slice ? m_extras.slice(0) : node.number;
        const Stencil::Parameter& parameter = m_op.stencil.parameters[node.index];
        return m_extras.parameter(parameter.name, parameter.value);
    }

    // Rows that are far apart have rings of their own, so the rows between are never held.
    void shareOutRings()
    {
        constexpr int rowsInRing = 8;
        std::map<std::pair<int, int>, std::vector<std::size_t>> byGroup;
        for (std::size_t i = 0; i < m_pixels.size(); ++i) {
            const Stencil::Offset& offset = m_op.stencil.offsets[i];
            byGroup[{offset.array, (offset.dy + m_reach.above) / rowsInRing}].push_back(i);
        }
        m_ringOf.resize(m_pixels.size());
        for (const auto& [group, members] : byGroup) {
            for (const std::size_t member : members)
                m_ringOf[member] = m_rings.size();
            m_rings.emplace_back(m_in.rowElements(), members.size() == 1 ? 1 : rowsInRing,
                                 std::max(m_reach.left, m_reach.right) * m_in.samples);
        }
    }

    const Real* sourceRow(RowRing<Real>& ring, int array, int wanted)
    {
        return ring.at(wanted, [&](Real* row) {
            const auto y = borderIndex(m_op.border, wanted, m_in.height);
            if (y && array >= 0)
                loadArrayRow(m_extras.array(m_op.arrays[array].index, 1).first, *y, row);
            else if (y)
                m_source->make(*y, row);
            else
                std::fill_n(row, m_in.rowElements(), Real(0));
            fillMargins(row, m_in, m_reach.left, m_reach.right, m_op.border);
        });
    }

    // A grey array serves every sample of a colour pixel.
    void loadArrayRow(const Plane& array, int y, Real* row) const
    {
        rowOps<Real>().load(array.row(y), array.shape.type, array.shape.rowElements(), row);
        for (int x = m_in.rowElements() - 1; array.shape.samples < m_in.samples && x > 0; --x)
            row[x] = row[x / m_in.samples];
    }

    const Real* coordinates(Op op, int x, int y, Real* values) const
    {
        for (int i = 0; i < piece; ++i)
            values[i] = op == Op::Row ? y + m_rim.above : (x + i) / m_in.samples + m_rim.left;
        return values;
    }

    void evaluate(int x, int y, int count, Real* out)
    {
        const Real* constant = m_constants.data();
        std::size_t depth = 0;
        for (const Stencil::Node& node : m_op.stencil.tree) {
            if (node.op == Stencil::Op::Pixel) {
                m_stack[depth++] = m_pixels[node.index] + x;
            } else if (isSameInWholePlane(node)) {
                m_stack[depth++] = std::exchange(constant, constant + piece);
            } else if (node.operands() == 0) {
                m_stack[depth] = coordinates(node.op, x, y, &m_values[depth * piece]);
                ++depth;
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
    Extras m_extras;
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
