#include "ui/shell/raw_dialog.h"

#include "app/report/figures.h"
#include "app/report/qt_text.h"
#include "app/workspace/raw_preview.h"
#include "ui/shell/voxel_field.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/number_box.h"

#include <QCheckBox>
#include <QComboBox>
#include <QDialogButtonBox>
#include <QFormLayout>
#include <QLabel>
#include <QPushButton>
#include <QRegularExpression>

namespace slicewise {
namespace {

constexpr int pictureSide = 320;

// Such files are often named like "head_256x256x225_uint16.raw". 0 planes means all.
RawLayout guessFrom(const QString& name)
{
    RawLayout layout{512, 512, 0};
    if (const auto sides = QRegularExpression(R"((\d+)[xX×](\d+))").match(name); sides.hasMatch())
        layout = {sides.captured(1).toInt(), sides.captured(2).toInt(), 0};
    const auto type = QRegularExpression(R"((?i)u?int\d+|float\d+)").match(name);
    layout.type = pixelTypeNames.find(type.captured().toStdString()).value_or(layout.type);
    return layout;
}

} // namespace

RawDialog::RawDialog(QWidget* parent, Workspace& workspace, Input input)
    : QDialog(parent),
      m_input(std::move(input)),
      m_preview(new RawPreview(this)),
      m_type(new QComboBox),
      m_offset(new NumberBox(0, 1e13, 1, 0)),
      m_bigEndian(new QCheckBox(tr("Big-endian"))),
      m_picture(makeLabel("rawPicture", "picture")),
      m_fit(makeSteadyLabel("rawFit", "quiet"))
{
    const QString name = shortNameOf(m_input.paths[0]);
    const RawLayout start = m_input.options.raw.value_or(guessFrom(name));
    m_width = new WholeNumberBox(1, maxSide, start.width);
    m_height = new WholeNumberBox(1, maxSide, start.height);
    m_planes = new WholeNumberBox(0, std::numeric_limits<int>::max(), start.planes);
    m_planes->setSpecialValueText(tr("all"));
    for (const auto& entry : pixelTypeNames.entries)
        m_type->addItem(qt(std::string(entry.name)));
    m_type->setCurrentIndex(static_cast<int>(start.type));
    m_offset->setDecimals(0);
    m_offset->setValue(static_cast<double>(start.offset));
    m_bigEndian->setChecked(start.isBigEndian);
    m_picture->setFixedSize(pictureSide, pictureSide);
    m_picture->setAlignment(Qt::AlignCenter);

    auto* form = new QFormLayout;
    addField(form, "rawWidth", tr("&Width"), m_width,
             tr("If the picture is sheared, this is wrong"));
    addField(form, "rawHeight", tr("&Height"), m_height, tr("Rows in each plane"));
    addField(form, "rawPlanes", tr("&Planes"), m_planes, tr("How many to read"));
    addField(form, "rawType", tr("&Type"), m_type, tr("The type of each pixel"));
    addField(form, "rawOffset", tr("O&ffset"), m_offset,
             tr("Bytes to skip at the start of the file"));
    addField(form, "rawBigEndian", {}, m_bigEndian,
             tr("If the picture is noise with a faint shape, try this"));
    auto* voxel = new VoxelField(form, m_input, {}, true);
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Open | QDialogButtonBox::Cancel);
    m_open = buttons->button(QDialogButtonBox::Open);
    m_open->setDefault(true);
    auto* grid = new QGridLayout(this);
    grid->setHorizontalSpacing(16);
    grid->addLayout(form, 0, 0);
    grid->addWidget(m_picture, 0, 1);
    grid->addWidget(m_fit, 1, 0, 1, 2);
    grid->addWidget(buttons, 2, 0, 1, 2);
    setObjectName("rawDialog");
    setWindowTitle(tr("Open %1 as Raw").arg(name));
    setAttribute(Qt::WA_DeleteOnClose);

    for (QSpinBox* box : {m_width, m_height, m_planes})
        connect(box, &QSpinBox::valueChanged, this, &RawDialog::requestPreview);
    connect(m_offset, &QDoubleSpinBox::valueChanged, this, &RawDialog::requestPreview);
    connect(m_type, &QComboBox::currentIndexChanged, this, &RawDialog::requestPreview);
    connect(m_bigEndian, &QCheckBox::toggled, this, &RawDialog::requestPreview);
    connect(m_preview, &RawPreview::ready, this, &RawDialog::showPreview);
    connect(buttons, &QDialogButtonBox::accepted, this, [this, voxel] {
        if (voxel->isSound())
            accept();
    });
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
    connect(this, &QDialog::accepted, &workspace, [this, voxel, &workspace] {
        m_input.voxel = voxel->voxel();
        m_input.options = {
            .variable = "", .axes = "", .raw = rawLayout(), .join = m_input.options.join};
        workspace.openChosen(m_input);
    });
    requestPreview();
}

RawLayout RawDialog::rawLayout() const
{
    return {m_width->value(),
            m_height->value(),
            m_planes->value() > 0 ? m_planes->value() : m_planesHeld,
            static_cast<PixelType>(m_type->currentIndex()),
            static_cast<std::uint64_t>(m_offset->value()),
            m_bigEndian->isChecked()};
}

// The middle plane, since a volume's first is often empty.
void RawDialog::requestPreview()
{
    m_open->setEnabled(false);
    m_preview->request(m_input.paths[0], rawLayout(),
                       std::min(rawLayout().planes, m_planesHeld) / 2);
}

void RawDialog::showPreview(const QImage& picture, quint64 fileBytes)
{
    const RawLayout raw = rawLayout();
    const std::uint64_t planeBytes = Shape{raw.width, raw.height, 1, raw.type}.bytes();
    const std::uint64_t bytes = fileBytes - std::min<std::uint64_t>(fileBytes, raw.offset);
    const auto held =
        static_cast<int>(std::min<std::uint64_t>(bytes / planeBytes, m_planes->maximum()));
    if (held > 0 && std::exchange(m_planesHeld, held) != held)
        return requestPreview();
    m_open->setEnabled(!picture.isNull());
    m_picture->setPixmap(picture.isNull() ? QPixmap()
                                          : QPixmap::fromImage(picture.scaled(
                                              m_picture->size(), Qt::KeepAspectRatio)));
    const QString planes = qt(countText(held, "such plane"));
    m_fit->setText(
        held == 0 ? tr("The file's %1 hold no such plane.").arg(qt(countText(fileBytes, "byte")))
        : bytes % planeBytes > 0 ? tr("The file holds %1, and %2 more.")
                                       .arg(planes, qt(countText(bytes % planeBytes, "byte")))
                                 : tr("The file holds exactly %1.").arg(planes));
}

} // namespace slicewise
