// Linked into programs under ThreadSanitizer, which cannot see Qt's own locks. The linker sends the
// three calls that pass work between threads through here, to tell it of just those orderings.

#include <QObject>
#include <QThreadPool>
#include <sanitizer/tsan_interface.h>

#include <memory>

using Slot = QtPrivate::QSlotObjectBase;
using Work = std::function<void()>;

#define INVOKE_METHOD                                                                              \
    "_ZN11QMetaObject16invokeMethodImplEP7QObjectPN9QtPrivate15QSlotObjectBaseEN2Qt14"             \
    "ConnectionTypeEPv"
#define START_WORK "_ZN11QThreadPool5startESt8functionIFvvEEi"
#define DESTROY_POOL "_ZN11QThreadPoolD1Ev"

bool qtInvoke(QObject*, Slot*, Qt::ConnectionType, void*) asm("__real_" INVOKE_METHOD);
bool invoke(QObject* to, Slot* slot, Qt::ConnectionType type,
            void* result) asm("__wrap_" INVOKE_METHOD);
void qtStart(QThreadPool*, Work, int) asm("__real_" START_WORK);
void start(QThreadPool* pool, Work work, int priority) asm("__wrap_" START_WORK);
void qtDestroy(QThreadPool*) asm("__real_" DESTROY_POOL);
void destroy(QThreadPool* pool) asm("__wrap_" DESTROY_POOL);

namespace {

class HandedSlot final : public Slot {
public:
    explicit HandedSlot(Slot* inner) : Slot(&dispatch), m_inner(inner) { }

private:
    static void dispatch(int operation, Slot* slot, QObject* to, void** arguments, bool* /*same*/)
    {
        __tsan_acquire(slot);
        const auto* self = static_cast<HandedSlot*>(slot);
        if (operation == Call) {
            self->m_inner->call(to, arguments);
            __tsan_release(slot); // The sender may be the last to let go of it.
        } else if (operation == Destroy) {
            self->m_inner->destroyIfLastRef();
            delete self;
        }
    }

    Slot* m_inner;
};

} // namespace

bool invoke(QObject* to, Slot* slot, Qt::ConnectionType type, void* result)
{
    Slot* const handed = new HandedSlot(slot);
    __tsan_release(handed);
    return qtInvoke(to, handed, type, result);
}

void start(QThreadPool* pool, Work work, int priority)
{
    auto* const handed = new Work(std::move(work));
    __tsan_release(handed);
    const auto run = [pool, handed] {
        __tsan_acquire(handed);
        (*std::unique_ptr<Work>(handed))();
        __tsan_release(pool);
    };
    qtStart(pool, run, priority);
}

void destroy(QThreadPool* pool)
{
    qtDestroy(pool);
    __tsan_acquire(pool);
}
