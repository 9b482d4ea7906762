#pragma once

#include "ui/panels/pane.h"

#include <QSplitter>

namespace odescope {

/// Rows of panes, with the depth bar under the first row.
class PaneArea : public QSplitter {
    Q_OBJECT

public:
    explicit PaneArea(Session& session);

    Arrangement arrangement() const;
    void arrange(const Arrangement& arrangement);
    std::vector<Pane*> panes() const;
    /// Whether the views are just those that suit the task.
    bool followsTask() const;
    /// Makes sure that some pane shows this view.
    void reveal(ViewKind kind);

signals:
    void exportRequested(const odescope::ViewOptions& options);

private:
    void grant(Pane* pane, Pane::Wish wish);
    void maximise(Pane* pane);
    void followTask();

    Session& session_;
    QWidget* depthBar_;
    std::vector<std::vector<Pane*>> rows_;
    Pane* maximised_ = nullptr;
    Arrangement usual_;
};

} // namespace odescope
