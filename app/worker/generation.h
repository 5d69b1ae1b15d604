#pragma once

#include "app/io/input.h"

#include <QObject>

namespace slicewise {

struct Failure {
    Failure() = default;
    explicit Failure(const std::exception& error)
        : message(messageOf(error)),
          isUsage(dynamic_cast<const UsageError*>(&error) != nullptr),
          mayBeRaw(dynamic_cast<const UnknownFormat*>(&error) != nullptr)
    {
        if (const auto* several = dynamic_cast<const ChoiceNeeded*>(&error))
            choices = several->choices;
    }

    QString message;
    bool isUsage = false;
    bool mayBeRaw = false;
    std::vector<Choice> choices; // If one of them has to be named.
    Input input;                 // If it could not be opened.
};

// Numbers the attempts at one kind of work, so that the results of one that has been replaced are
// dropped. The owner must outlive the threads that report to it.
class Generation {
public:
    explicit Generation(QObject& owner) : m_owner(owner) { }

    void advance() { ++m_number; }

    // Any thread can call the result. The handler runs on the owner's, unless this has advanced.
    template <class Handler>
    auto guard(Handler handler) const
    {
        return [this, number = m_number, handler](const auto&... arguments) {
            const auto deliver = [this, number, handler, arguments...] {
                if (m_number == number)
                    handler(arguments...);
            };
            QMetaObject::invokeMethod(&m_owner, deliver, Qt::QueuedConnection);
        };
    }

    std::function<void(const std::exception&)>
    guardFailure(std::function<void(Failure)> handler) const
    {
        return [post = guard(std::move(handler))](const std::exception& error) {
            post(Failure(error));
        };
    }

private:
    QObject& m_owner;
    int m_number = 0;
};

} // namespace slicewise
