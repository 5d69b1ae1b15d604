#pragma once

#include "app/worker/failure.h"

#include <QObject>

#include <mutex>

namespace slicewise {

// Numbers the attempts at one kind of work, so that the results of a replaced attempt are dropped.
// A Generation is a member of its owner. Results that come after the owner has gone are dropped
// too.
class Generation {
public:
    explicit Generation(QObject& owner) { m_address->owner = &owner; }
    ~Generation()
    {
        const std::scoped_lock lock(m_address->mutex);
        m_address->owner = nullptr;
    }
    Generation(const Generation&) = delete;
    Generation& operator=(const Generation&) = delete;

    void advance() { ++m_number; }

    // Any thread can call the returned function. The handler then runs on the owner's thread,
    // unless the generation has advanced.
    template <class Handler>
    auto guard(const Handler& handler) const
    {
        return [this, address = m_address, number = m_number, handler](const auto&... arguments) {
            const auto deliver = [this, number, handler, arguments...] {
                if (m_number == number)
                    handler(arguments...);
            };
            const std::scoped_lock lock(address->mutex);
            if (address->owner)
                QMetaObject::invokeMethod(address->owner, deliver, Qt::QueuedConnection);
        };
    }

    std::function<void(const std::exception&)>
    guardFailure(const std::function<void(Failure)>& handler) const
    {
        return [post = guard(handler)](const std::exception& error) { post(Failure(error)); };
    }

private:
    struct Address {
        std::mutex mutex;
        QObject* owner = nullptr;
    };

    std::shared_ptr<Address> m_address = std::make_shared<Address>();
    int m_number = 0;
};

} // namespace slicewise
