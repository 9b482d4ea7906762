#include "ui/panels/pane_area.h"

#include "ui/figures/catalogue.h"
#include "ui/panels/depth_bar.h"
#include "ui/panels/session.h"

namespace odescope {
namespace {

constexpr int gap = 5;

bool sameViews(const Arrangement& a, const Arrangement& b) {
    return std::ranges::equal(a, b, [](const auto& row, const auto& other) {
        return std::ranges::equal(row, other, {}, &ViewOptions::kind, &ViewOptions::kind);
    });
}

} // namespace

PaneArea::PaneArea(Session& session)
    : QSplitter(Qt::Vertical), session_(session), depthBar_(new DepthBar(session)),
      usual_(defaultArrangement(session.document.experiment())) {
    setHandleWidth(gap);
    setChildrenCollapsible(false);
    arrange(defaultArrangement(session.document.experiment()));
    connect(&session.document, &Document::changed, this, &PaneArea::followTask);
    connect(&session.document, &Document::switched, this, &PaneArea::arrange);
    session.document.askForPanes = [this] { return arrangement(); };
}

std::vector<Pane*> PaneArea::panes() const {
    std::vector<Pane*> all;
    for (const std::vector<Pane*>& row : rows_)
        all.insert(all.end(), row.begin(), row.end());
    return all;
}

Arrangement PaneArea::arrangement() const {
    Arrangement result;
    for (const std::vector<Pane*>& row : rows_) {
        result.emplace_back();
        for (const Pane* pane : row)
            result.back().push_back(pane->figure().options());
    }
    return result;
}

void PaneArea::arrange(const Arrangement& arrangement) {
    // Later, because the click that asked for this may still be running in one of the old panes.
    for (const std::vector<Pane*>& row : std::exchange(rows_, {})) {
        QWidget* const old = row.front()->parentWidget();
        old->setParent(nullptr);
        old->setParent(parentWidget());
        old->deleteLater();
    }
    QList<int> heights;
    for (const std::vector<ViewOptions>& views : arrangement) {
        auto* const row = new QSplitter;
        row->setHandleWidth(gap);
        row->setChildrenCollapsible(false);
        rows_.emplace_back();
        for (const ViewOptions& options : views) {
            Pane* const pane = rows_.back().emplace_back(new Pane(session_, options));
            connect(pane, &Pane::wished, this, [this, pane](Pane::Wish wish) { grant(pane, wish); });
            row->addWidget(pane);
        }
        row->setSizes(QList<int>(row->count(), 10'000));
        addWidget(row);
        heights << static_cast<int>(10'000 * rowWeight(views));
        if (rows_.size() == 1) {
            addWidget(depthBar_);
            heights << 1;
        }
    }
    setSizes(heights);
    maximise(nullptr);
}

void PaneArea::maximise(Pane* pane) {
    maximised_ = pane;
    for (const std::vector<Pane*>& row : rows_) {
        row.front()->parentWidget()->setVisible(!pane || std::ranges::count(row, pane) > 0);
        for (Pane* each : row) {
            each->setVisible(!pane || each == pane);
            each->setRoom(each == pane, panes().size() == 1);
        }
    }
}

void PaneArea::grant(Pane* pane, Pane::Wish wish) {
    if (wish == Pane::Wish::Maximise) {
        maximise(maximised_ ? nullptr : pane);
        return;
    }
    if (wish == Pane::Wish::Export) {
        emit exportRequested(pane->figure().options());
        return;
    }
    const auto home = std::ranges::find_if(rows_, [&](const auto& row) { return std::ranges::count(row, pane) > 0; });
    if (home == rows_.end())
        return;
    Arrangement next = arrangement();
    const auto row = next.begin() + (home - rows_.begin());
    const auto place = row->begin() + (std::ranges::find(*home, pane) - home->begin());
    const auto unseen = std::ranges::find_if(allViews(), [&](const ViewInfo& view) {
        return std::ranges::none_of(panes(),
                                    [&](const Pane* each) { return each->figure().options().kind == view.kind; });
    });
    const ViewOptions fresh{unseen == allViews().end() ? ViewKind::Input : unseen->kind};
    if (wish == Pane::Wish::SplitRight && row->size() < mostPanesAcross)
        row->insert(place + 1, fresh);
    else if (wish != Pane::Wish::Close && next.size() < mostPaneRows)
        next.insert(row + 1, {fresh});
    else if (wish == Pane::Wish::Close && panes().size() > 1)
        row->erase(place);
    std::erase_if(next, [](const auto& views) { return views.empty(); });
    arrange(next);
}

bool PaneArea::followsTask() const {
    return sameViews(arrangement(), usual_);
}

void PaneArea::reveal(ViewKind kind) {
    maximise(nullptr);
    if (std::ranges::none_of(panes(), [&](const Pane* pane) { return pane->figure().options().kind == kind; }))
        rows_.front().back()->setKind(kind);
}

/// The panes follow the data, as long as the user has left them alone.
void PaneArea::followTask() {
    const Arrangement before = std::exchange(usual_, defaultArrangement(session_.document.experiment()));
    if (sameViews(before, usual_))
        return;
    if ((before[0].size() != usual_[0].size() || before[0][0].kind != usual_[0][0].kind) &&
        sameViews(arrangement(), before))
        arrange(usual_);
    else if (rows_[0].size() == 2 && rows_[0][1]->figure().options().kind == before[0][1].kind)
        rows_[0][1]->setKind(usual_[0][1].kind);
}

} // namespace odescope
