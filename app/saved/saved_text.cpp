#include "app/saved/saved_text.h"

#include <QString>
#include <QStringDecoder>

namespace slicewise {

QByteArray asUtf8(const QByteArray& saved, char16_t usualStart)
{
    const auto encoding = QStringConverter::encodingForData(saved, usualStart);
    return encoding ? QString(QStringDecoder(*encoding)(saved)).toUtf8() : saved;
}

} // namespace slicewise
