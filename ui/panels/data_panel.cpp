#include "ui/panels/data_panel.h"

#include "core/data/generators.h"
#include "ui/controls/style.h"
#include "ui/figures/figure.h"
#include "ui/panels/equations_dialog.h"
#include "ui/panels/session.h"

#include <QGridLayout>
#include <QLabel>
#include <QPainter>
#include <QSlider>
#include <QTextDocument>
#include <QToolButton>

namespace odescope {
namespace {

constexpr int thumbnailSize = 32;
constexpr int thumbnailsPerRow = 7;
constexpr int brushes = 10;

QIcon thumbnail(Generator generator, const Theme& theme, double ratio) {
    if (generator == Generator::FashionMnist || generator == Generator::Equations)
        return icon(generator == Generator::Equations ? QStringLiteral("dynamics") : QStringLiteral("shirt"));
    const Dataset dataset = generate({.generator = generator, .samples = 260}, 0);
    QPixmap picture(QSize(thumbnailSize, thumbnailSize) * ratio);
    picture.fill(Qt::transparent);
    QPainter painter(&picture);
    painter.setRenderHint(QPainter::Antialiasing);
    const double reach = dataset.hasTargets() || generator == Generator::Cloud ? 1.4 : 2.4;
    painter.translate(QRectF(picture.rect()).center());
    painter.scale(picture.width() / (2 * reach), -picture.height() / (2 * reach));
    painter.setPen(QPen(theme.muted(), 0.07, Qt::DashLine));
    if (generator == Generator::Cloud)
        painter.drawEllipse({0, 0}, 1, 1);
    painter.setPen(Qt::NoPen);
    for (int row = 0; row < dataset.size(); ++row) {
        const double y = dataset.inputs.columns() == 2 ? dataset.inputs(row, 1)
                         : dataset.hasTargets()        ? dataset.targets(row, 0)
                                                       : (row % 13 - 6) / 20.0;
        painter.setBrush(theme.classColour(dataset.hasClasses() ? dataset.labels[row] : 0));
        painter.drawEllipse(QPointF(dataset.inputs(row, 0), y), reach / 21, reach / 21);
    }
    painter.end();
    picture.setDevicePixelRatio(ratio);
    return picture;
}

} // namespace

DataPanel::DataPanel(Session& session, QAction* openTable, QAction* openImages, QAction* undo, QAction* redo,
                     QAction* clear)
    : session_(session) {
    auto* const layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(3);
    layout->addWidget(plainLabel(tr("DATA"), QStringLiteral("heading")));

    auto* const grid = new QGridLayout;
    grid->setSpacing(2);
    const auto place = [&](QToolButton* button, int columns = 1) {
        button->setFixedHeight(thumbnailSize + 6);
        button->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
        grid->addWidget(button, grid->count() / thumbnailsPerRow, grid->count() % thumbnailsPerRow, 1, columns);
    };
    const std::vector<Choice>& choices = settingFor("data.generator").choices;
    for (int i = 0; i < count(choices); ++i) {
        const auto generator = static_cast<Generator>(i);
        if (generator == Generator::None || generator == Generator::Endpoints)
            continue;
        QToolButton* const button = toolButton(
            text(choices[i].label), {}, QStringLiteral("%1: %2").arg(text(choices[i].label), text(choices[i].help)));
        button->setCheckable(true);
        button->setIconSize({thumbnailSize, thumbnailSize});
        button->setStyleSheet(QStringLiteral("padding: 0"));
        connect(button, &QToolButton::clicked, this, [this, generator] {
            generator == Generator::Equations ? askForDynamics() : session_.document.chooseGenerator(generator);
        });
        place(button);
        thumbnails_.emplace_back(generator, button);
    }
    for (QAction* action : {openTable, openImages}) {
        QToolButton* const button = toolButton(action, Qt::ToolButtonTextUnderIcon);
        button->setStyleSheet(QStringLiteral("padding: 0"));
        place(button, action == openImages ? 2 : 1);
    }
    layout->addLayout(grid);

    auto* const paints = new QHBoxLayout;
    paints->setSpacing(0);
    QLabel* const spray = plainLabel(tr("Spray"));
    spray->setFixedWidth(40);
    paints->addWidget(spray);
    for (int label = 0; label < brushes; ++label) {
        QToolButton* const brush = addTool(paints, toolButton(tr("Spray class %1").arg(label)), ToolKind::Spray, label);
        brush->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
        brush->setMaximumWidth(28);
        paints->setStretchFactor(brush, 100);
    }
    paints->addStretch(1);
    layout->addLayout(paints);

    auto* const others = new QHBoxLayout;
    others->setSpacing(1);
    addTool(others,
            toolButton(tr("Pen"), icon(QStringLiteral("pen")),
                       tr("Pen: draw the target function, the curve to track, or a motion")),
            ToolKind::Pen);
    addTool(others, toolButton(tr("Eraser"), icon(QStringLiteral("eraser"))), ToolKind::Eraser);
    addTool(others,
            toolButton(tr("Probe"), icon(QStringLiteral("probe")),
                       tr("Probe: click or drag to follow one input through all views")),
            ToolKind::Probe);
    auto* const size = new QSlider(Qt::Horizontal);
    size->setRange(4, 60);
    size->setValue(static_cast<int>(session.tool.radius));
    size->setToolTip(tr("Brush size"));
    size->setAccessibleName(size->toolTip());
    size->setFocusPolicy(Qt::TabFocus);
    connect(size, &QSlider::valueChanged, this, [this](int radius) { session_.tool.radius = radius; });
    others->addSpacing(6);
    others->addWidget(size, 1);
    others->addSpacing(6);
    for (QAction* action : {undo, redo, clear})
        others->addWidget(toolButton(action));
    layout->addLayout(others);

    connect(&session.document, &Document::changed, this, &DataPanel::refresh);
    connect(&session, &Session::themeChanged, this, &DataPanel::drawThumbnails);
    connect(&session, &Session::dynamicsWanted, this, &DataPanel::askForDynamics);
    drawThumbnails();
}

QToolButton* DataPanel::addTool(QHBoxLayout* row, QToolButton* button, ToolKind kind, int label) {
    button->setCheckable(true);
    connect(button, &QToolButton::clicked, this, [this, kind, label] {
        session_.tool.kind = kind;
        session_.tool.label = label;
        toolWasForced_ = false;
        refresh();
    });
    row->addWidget(button);
    tools_.push_back({button, kind, label, button->toolTip()});
    return button;
}

void DataPanel::askForDynamics() {
    if (EquationsDialog dialog(session_.document.experiment(), this); dialog.exec() == QDialog::Accepted) {
        session_.document.open(dialog.takeRun().start, false);
        toolWasForced_ = true;
    }
    refresh();
}

void DataPanel::drawThumbnails() {
    for (const auto& [generator, button] : thumbnails_)
        button->setIcon(thumbnail(generator, session_.theme(), std::max(2.0, devicePixelRatioF())));
    refresh();
}

void DataPanel::refresh() {
    const Setup& setup = session_.document.setup();
    for (const auto& [generator, button] : thumbnails_)
        button->setChecked(generator == setup.experiment.data.generator);

    Tool& tool = session_.tool;
    const Names& classes = setup.dataset->names.classes;
    tool.label = std::min(tool.label, count(classes));
    const auto usable = [&](ToolKind kind) { return toolObjection(kind, setup).isEmpty(); };
    if (toolWasForced_ || !usable(tool.kind)) {
        const bool hasRecord = setup.dataset->isSeries() && (setup.experiment.data.generator != Generator::None ||
                                                             !setup.experiment.data.file.empty());
        tool.kind = usable(ToolKind::Pen) && !hasRecord ? ToolKind::Pen
                    : usable(ToolKind::Spray)           ? ToolKind::Spray
                                                        : ToolKind::Probe;
        toolWasForced_ = true;
    }
    for (const auto& [button, kind, label, tip] : tools_) {
        const QString objection = toolObjection(kind, setup);
        QString help = tip;
        if (kind == ToolKind::Spray) {
            const bool adds = !classes.empty() && label == count(classes);
            button->setVisible(label <= count(classes));
            if (!button->isHidden())
                button->setIcon(adds ? icon(QStringLiteral("plus")) : dotIcon(session_.theme().classColour(label)));
            help = adds                     ? tr("Spray a new class")
                   : label < count(classes) ? tr("Spray class %1").arg(text(classes[label]))
                                            : tr("Spray points");
        }
        button->setChecked(kind == tool.kind && (kind != ToolKind::Spray || label == tool.label));
        button->setEnabled(objection.isEmpty());
        button->setToolTip(Qt::convertFromPlainText(objection.isEmpty() ? help : objection));
    }
}

} // namespace odescope
