#include "ui/tools/pointer.h"

#include "ui/document/document.h"
#include "ui/figures/canvas.h"
#include "ui/tools/hover_text.h"

#include <QMouseEvent>
#include <QTextDocument>
#include <QToolTip>

namespace odescope {
namespace {

constexpr double grabDistance = 11;
/// The rows of a drawn motion lie at least this far apart, however often the mouse reports.
constexpr quint64 motionRowMs = 25;

/// Tells the strokes of all canvases apart on the undo stack.
int strokes = 0;

} // namespace

Pointer::Pointer(Canvas& canvas, Document& document, ViewOptions& options, const Tool& tool)
    : QObject(&canvas), canvas_(canvas), document_(document), options_(options), tool_(tool) {
    canvas.installEventFilter(this);
    canvas.setContextMenuPolicy(Qt::PreventContextMenu);
    spraying_.setInterval(70);
    connect(&spraying_, &QTimer::timeout, this, [this] { drag(last_, false); });
}

bool Pointer::panelExists() const {
    return panel_ < count(canvas_.figure().panels);
}

Pointer::Gesture Pointer::gestureAt(QPointF pixel, Qt::MouseButton button) const {
    const std::optional<int> index = canvas_.panelAt(pixel);
    if (!index)
        return Gesture::None;
    const Panel& panel = canvas_.figure().panels[*index];
    if (button != Qt::LeftButton || panel.role == PanelRole::Plain)
        return Gesture::Pan;
    if (panel.role != PanelRole::Input)
        return panel.role == PanelRole::Rotating ? Gesture::Turn : Gesture::Scrub;
    const bool onProbe =
        panel.probe && QLineF(canvas_.viewport(*index).toPixel(*panel.probe), pixel).length() < grabDistance;
    const bool draws = tool_.kind != ToolKind::Probe &&
                       (document_.setup().dataset->isSeries() ? panel.takesPen : options_.kind == ViewKind::Input) &&
                       toolObjection(tool_.kind, document_.setup()).isEmpty();
    return draws && (!onProbe || tool_.kind != ToolKind::Spray) ? Gesture::Draw : Gesture::MoveProbe;
}

void Pointer::press(const QMouseEvent& event) {
    if (gesture_ != Gesture::None)
        return;
    pressed_ = last_ = event.position();
    pressedAtMs_ = event.timestamp();
    strokeMs_ = 0;
    gesture_ = gestureAt(pressed_, event.button());
    panel_ = canvas_.panelAt(pressed_).value_or(0);
    if (gesture_ == Gesture::Draw) {
        stroke_.emplace(tool_, document_.setup(), ++strokes);
        // The axes must not follow the data while it is being drawn under the pointer.
        windowsBeforeStroke_ = options_.windows;
        options_.windows[0] = canvas_.viewport(panel_).window;
    }
    drag(pressed_, true);
}

void Pointer::fixWindow(const Box& window) {
    const int group = canvas_.figure().panels[panel_].group;
    options_.windows[group] = window;
    canvas_.setWindow(group, window);
    emit optionsChanged();
}

/// A hand is as quick on any data as that data's own motions.
double Pointer::motionTime() const {
    const double seconds = static_cast<double>(strokeMs_) / 1000;
    const SharedSnapshot snapshot = document_.snapshot();
    return snapshot->model.experiment.data.standardizes()
               ? seconds * snapshot->model.encoding.time.scaleOf(0) / paceOfAHand
               : seconds;
}

void Pointer::drag(QPointF pixel, bool first) {
    if (!panelExists())
        return;
    const Viewport port = canvas_.viewport(panel_);
    const Panel& panel = canvas_.figure().panels[panel_];
    const QPointF moved = pixel - std::exchange(last_, pixel);
    const Point at =
        port.toData({std::clamp(pixel.x(), port.rect.left(), std::max(port.rect.left(), port.rect.right())),
                     std::clamp(pixel.y(), port.rect.top(), std::max(port.rect.top(), port.rect.bottom()))});
    if (gesture_ == Gesture::Draw && toolObjection(tool_.kind, document_.setup()).isEmpty()) {
        const Point radius{tool_.radius * port.window.size(0) / port.rect.width(),
                           tool_.radius * port.window.size(1) / port.rect.height()};
        document_.edit(
            stroke_->label(), [&] { return stroke_->reach(document_.setup(), at, radius, motionTime()); }, strokes);
        if (tool_.kind == ToolKind::Spray)
            spraying_.start();
    } else if (gesture_ == Gesture::MoveProbe && panel.probeAt) {
        const bool grabbed = panel.probe && QLineF(port.toPixel(*panel.probe), pixel).length() < grabDistance;
        if (!first || !grabbed)
            document_.setProbe(panel.probeAt(at, first));
    } else if (gesture_ == Gesture::Scrub) {
        document_.lookBack(static_cast<int>(std::clamp(std::round(at[0]), 0.0, 2e9)));
    } else if (gesture_ == Gesture::Turn) {
        options_.yaw += 0.008 * moved.x();
        options_.pitch = std::clamp(options_.pitch + 0.008 * moved.y(), -1.57, 1.57);
        emit optionsChanged();
    } else if (gesture_ == Gesture::Pan && !moved.isNull()) {
        fixWindow({port.toData(port.rect.bottomLeft() - moved), port.toData(port.rect.topRight() - moved)});
    }
}

void Pointer::release(const QMouseEvent& event) {
    spraying_.stop();
    if (std::exchange(gesture_, Gesture::None) == Gesture::Draw) {
        options_.windows = windowsBeforeStroke_;
        emit optionsChanged();
    }
    if (event.button() == Qt::RightButton && (event.position() - pressed_).manhattanLength() < 4)
        emit menuRequested(event.globalPosition().toPoint());
}

void Pointer::hover(QPointF pixel) {
    const Gesture gesture = gesture_ == Gesture::None ? gestureAt(pixel, Qt::LeftButton) : gesture_;
    const bool brush = gesture == Gesture::Draw && tool_.kind != ToolKind::Pen;
    const QPointF radius(tool_.radius, tool_.radius);
    canvas_.setBrushOutline(brush ? std::optional(QRectF(pixel - radius, pixel + radius)) : std::nullopt);
    constexpr std::array shapes{Qt::ArrowCursor,  Qt::CrossCursor,    Qt::PointingHandCursor,
                                Qt::SplitHCursor, Qt::OpenHandCursor, Qt::ArrowCursor};
    canvas_.setCursor(shapes[static_cast<int>(gesture)]);
}

void Pointer::zoom(const QWheelEvent& event) {
    const std::optional<int> index = canvas_.panelAt(event.position());
    if (!index || gesture_ != Gesture::None)
        return;
    panel_ = *index;
    const Viewport port = canvas_.viewport(panel_);
    const double factor = std::pow(0.9985, event.angleDelta().y());
    const auto scaled = [&](QPointF corner) {
        return port.toData(event.position() + factor * (corner - event.position()));
    };
    const Box window{scaled(port.rect.bottomLeft()), scaled(port.rect.topRight())};
    const auto usable = [&](int axis) {
        return window.size(axis) > 1e-9 * std::abs(window.low[axis]) + 1e-30 && window.size(axis) < 1e30;
    };
    if (usable(0) && usable(1))
        fixWindow(window);
}

bool Pointer::eventFilter(QObject* /*watched*/, QEvent* event) {
    const auto mouse = [&]() -> const QMouseEvent& { return *static_cast<QMouseEvent*>(event); };
    switch (event->type()) {
    case QEvent::MouseButtonDblClick:
        if (gestureAt(mouse().position(), mouse().button()) == Gesture::Draw) {
            press(mouse());
        } else {
            options_.windows.clear();
            emit optionsChanged();
        }
        return true;
    case QEvent::MouseButtonPress:
        press(mouse());
        return true;
    case QEvent::MouseMove:
        hover(mouse().position());
        if (const quint64 since = mouse().timestamp() - pressedAtMs_; since >= strokeMs_ + motionRowMs)
            strokeMs_ = since;
        if (gesture_ != Gesture::None)
            drag(mouse().position(), false);
        return true;
    case QEvent::MouseButtonRelease:
        release(mouse());
        return true;
    case QEvent::Wheel:
        zoom(*static_cast<QWheelEvent*>(event));
        return true;
    case QEvent::Leave:
        canvas_.setBrushOutline({});
        return false;
    case QEvent::ToolTip: {
        const auto& help = *static_cast<QHelpEvent*>(event);
        const std::optional<int> index = canvas_.panelAt(help.pos());
        const QString words =
            index ? hoverText(canvas_.figure(), canvas_.figure().panels[*index], canvas_.viewport(*index), help.pos())
                  : QString();
        QToolTip::showText(help.globalPos(),
                           words.isEmpty() ? words : Qt::convertFromPlainText(words, Qt::WhiteSpacePre), &canvas_);
        return true;
    }
    default:
        return false;
    }
}

} // namespace odescope
