#pragma once

#include "core/config/experiment.h"
#include "ui/figures/canvas.h"
#include "ui/figures/view_options.h"

#include <QElapsedTimer>
#include <QTimer>

#include <stop_token>

namespace odescope {

class Framing;
class Session;

/// A canvas that keeps up with the document. It has one order at a time in the queue and then takes the newest state:
/// quick drafts while things move, and a finer picture once they rest.
class LiveFigure : public Canvas {
    Q_OBJECT

public:
    LiveFigure(Session& session, ViewOptions options, QWidget* parent = nullptr);
    ~LiveFigure() override;

    const ViewOptions& options() const { return options_; }
    void setOptions(const ViewOptions& options);
    /// Nothing is left to draw: the picture is the fine one of the document as it is.
    bool current() const { return !busy_ && need_ == Need::Nothing; }
    /// The step of the weights in the picture.
    int shownStep() const { return shownStep_; }

signals:
    void refreshed();
    void menuRequested(QPoint globalPosition);

protected:
    void showEvent(QShowEvent* event) override;
    void hideEvent(QHideEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;

private:
    enum class Need { Nothing, Polish, Draft };

    /// The user has changed what is to be shown, as against training that has moved on.
    void outdate();
    void invalidate();
    void abandonOrder();
    void watchOrder();
    void schedule();
    void order();
    void show(Figure figure, int step, QSizeF composedFor, bool moving);

    Session& session_;
    ViewOptions options_;
    std::shared_ptr<Framing> framing_;
    std::optional<std::pair<Generator, Names>> framedData_;
    Need need_ = Need::Draft;
    bool busy_ = false;
    bool polishing_ = false;
    std::stop_source stop_;
    int generation_ = 0;
    /// Counts the calls of outdate(): so far, when the last order was given, and when that of the picture was.
    int wish_ = 1;
    int orderedWish_ = 0;
    int shownWish_ = 0;
    std::optional<int> viewedStep_;
    int shownStep_ = -1;
    qint64 costMs_ = 0;
    double draftDetail_ = 1;
    QElapsedTimer sinceOrder_;
    QTimer timer_;
    QTimer watch_;
};

} // namespace odescope
