#pragma once

#include "app/io/input.h"

#include <cstring>

namespace slicewise {

// What goes between the program and a helper. Both are the same build, so plain bytes will do.
class Message {
public:
    template <class... Values>
    static std::string of(Values... values)
    {
        Message message;
        message(values...);
        return std::move(message.m_written);
    }

    // Fills in the values, and returns the bytes that follow them.
    template <class... Values>
    static std::string_view read(std::string_view bytes, Values&... values)
    {
        Message message;
        message.m_unread = bytes;
        message(values...);
        return *message.m_unread;
    }

private:
    // One list of fields serves both directions.
    template <class... Values>
    void operator()(Values&... values)
    {
        (pass(values), ...);
    }

    void pass(Calibration& v) { (*this)(v.x, v.y, v.z, v.unit, v.seconds); }
    void pass(Choice& v) { (*this)(v.name, v.description); }
    void pass(ArrayAxes& v) { (*this)(v.lengths, v.letters, v.isGuess); }
    void pass(FramePlace& v)
    {
        (*this)(v.position, v.step, v.directions, v.normal, v.thickness, v.isLocaliser, v.channel,
                v.time);
    }
    void pass(SeriesPlace& v)
    {
        (*this)(v.series, v.title, v.identifier, v.refusal, v.instance, v.isCine, v.frames);
    }
    void pass(PartRecord& v)
    {
        (*this)(v.job, v.whole, v.cut, v.calibration, v.levels, v.reduction, v.along, v.fitsFloat32,
                v.number, v.metadata);
    }
    void pass(Channel& v) { (*this)(v.name, v.colour); }
    void pass(Metadata& v) { (*this)(v.channels, v.affine, v.space, v.origin, v.times, v.window); }
    void pass(StackRecord& v)
    {
        (*this)(v.size, v.calibration, v.metadata, v.orientation, v.showsInverted, v.noData);
    }
    void pass(OutputRecord& v)
    {
        (*this)(v.source, v.samples, v.part, v.version, v.recipe, v.stack, v.job, v.parts);
    }
    void pass(ReadOptions& v) { (*this)(v.variable, v.axes, v.level); }
    void pass(StackInfo& v)
    {
        (*this)(v.format, v.shape, v.planes, v.axes, v.calibration, v.isSerial, v.showsInverted,
                v.noData, v.warnings, v.missing, v.files, v.linkedFiles, v.choices, v.chosen,
                v.array, v.place, v.record, v.metadata, v.levels);
    }

    template <class Value>
    void pass(Value& value)
    {
        static_assert(std::is_trivially_copyable_v<Value>);
        passBytes(&value, sizeof value);
    }

    template <class Value>
    void pass(std::optional<Value>& value)
    {
        bool isThere = value.has_value();
        pass(isThere);
        if (isThere)
            pass(value ? *value : value.emplace());
    }

    template <class Value>
    void pass(std::vector<Value>& values)
    {
        passLength(values);
        for (Value& value : values)
            pass(value);
    }

    void pass(std::string& text)
    {
        passLength(text);
        passBytes(text.data(), text.size());
    }

    template <class Container>
    void passLength(Container& values)
    {
        std::size_t length = values.size();
        pass(length);
        require(length);
        values.resize(length);
    }

    void passBytes(void* data, std::size_t length)
    {
        if (!m_unread) {
            m_written.append(static_cast<const char*>(data), length);
            return;
        }
        require(length);
        std::memcpy(data, m_unread->data(), length);
        m_unread->remove_prefix(length);
    }

    void require(std::size_t length) const
    {
        if (m_unread && m_unread->size() < length)
            throw Error("A helper process gave a damaged answer.");
    }

    std::string m_written;
    std::optional<std::string_view> m_unread;
};

} // namespace slicewise
