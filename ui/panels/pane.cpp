#include "ui/panels/pane.h"

#include "ui/controls/style.h"
#include "ui/figures/catalogue.h"
#include "ui/figures/sketch.h"
#include "ui/panels/session.h"

#include <QBoxLayout>
#include <QMenu>
#include <QToolButton>

namespace odescope {
namespace {

constexpr int mostAxesListed = 200;

} // namespace

Pane::Pane(Session& session, const ViewOptions& options)
    : session_(session), figure_(new LiveFigure(session, options)),
      choice_(toolButton(tr("View"), icon(QStringLiteral("down")), tr("Choose the view"))),
      maximise_(toolButton(tr("Maximise or restore"), icon(QStringLiteral("maximise")))),
      close_(toolButton(tr("Close pane"), icon(QStringLiteral("close")))) {
    setObjectName(QStringLiteral("card"));
    choice_->setObjectName(QStringLiteral("viewChoice"));
    choice_->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
    choice_->setPopupMode(QToolButton::InstantPopup);
    choice_->setMinimumWidth(40);
    choice_->setMenu(new QMenu(this));
    for (const ViewInfo& view : allViews())
        choice_->menu()->addAction(view.title, this, [this, kind = view.kind] { setKind(kind); });

    auto* const menu = new QMenu(this);
    connect(menu, &QMenu::aboutToShow, this, [this, menu] { fillMenu(*menu); });
    connect(figure_, &LiveFigure::menuRequested, menu, [menu](QPoint at) { menu->popup(at); });
    QToolButton* const more = toolButton(tr("Layers, axes and export"), icon(QStringLiteral("options")));
    more->setPopupMode(QToolButton::InstantPopup);
    more->setMenu(menu);
    QToolButton* const split = toolButton(tr("Split"), icon(QStringLiteral("split")));

    auto* const header = new QHBoxLayout;
    header->setContentsMargins(3, 2, 3, 0);
    header->setSpacing(0);
    header->addWidget(choice_);
    header->addStretch();
    for (QToolButton* button : {more, split, maximise_, close_}) {
        button->setIconSize({15, 15});
        header->addWidget(button);
    }
    for (const auto& [button, wish] :
         {std::pair(split, Wish::SplitRight), std::pair(maximise_, Wish::Maximise), std::pair(close_, Wish::Close)})
        connect(button, &QToolButton::clicked, this, [this, wanted = wish] { emit wished(wanted); });
    auto* const layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(0);
    layout->addLayout(header);
    layout->addWidget(figure_, 1);
    setKind(options.kind);
}

void Pane::setKind(ViewKind kind) {
    if (kind != figure_->options().kind)
        figure_->setOptions({kind});
    choice_->setText(viewInfo(kind).title);
    figure_->setAccessibleName(viewInfo(kind).title);
}

void Pane::setRoom(bool maximised, bool alone) {
    maximise_->setIcon(icon(maximised ? QStringLiteral("restore") : QStringLiteral("maximise")));
    maximise_->setEnabled(!alone);
    close_->setEnabled(!alone);
}

void Pane::addToggle(QMenu& menu, const QString& label, bool on,
                     const std::function<void(ViewOptions&, bool)>& change) {
    QAction* const action =
        menu.addAction(QString(label).replace(u'&', QStringLiteral("&&")), this, [this, change](bool checked) {
            ViewOptions options = figure_->options();
            change(options, checked);
            figure_->setOptions(options);
        });
    action->setCheckable(true);
    action->setChecked(on);
}

void Pane::addAxisMenus(QMenu& menu) {
    const ViewOptions& options = figure_->options();
    const AxesOf kind = viewInfo(options.kind).axes;
    const Setup& setup = session_.document.setup();
    const bool ofColumns = kind == AxesOf::Input || kind == AxesOf::Variable;
    const int size = ofColumns ? setup.experiment.model.inputs : setup.experiment.model.stateSize();
    const bool one = kind == AxesOf::OneStateEntry || kind == AxesOf::Variable;
    if (kind == AxesOf::Nothing || setup.dataset->images || size <= (one ? 1 : 2))
        return;
    menu.addSeparator();
    const auto addRule = [&](const QString& label, int rule) {
        addToggle(menu, label, options.axes[0] == rule, [rule](ViewOptions& o, bool on) {
            o.axes = on ? std::array{rule, rule} : std::array{0, 1};
            o.windows.clear();
        });
    };
    if (kind == AxesOf::Input && !setup.dataset->isSeries())
        addRule(tr("Columns that matter most"), ViewOptions::automaticAxis);
    if (!one && !setup.dataset->isSeries())
        addRule(tr("Principal axes"), kind == AxesOf::Input ? ViewOptions::principalAxis : ViewOptions::automaticAxis);
    for (int axis = 0; axis < (one ? 1 : 2); ++axis) {
        QMenu* const entries = menu.addMenu(kind == AxesOf::Variable ? tr("First variable")
                                            : one                    ? tr("Coordinate")
                                            : axis == 0              ? tr("Horizontal axis")
                                                                     : tr("Vertical axis"));
        for (int i = 0; i < std::min(size, mostAxesListed); ++i)
            addToggle(*entries,
                      ofColumns || (setup.dataset->isSeries() && i < setup.experiment.model.inputs)
                          ? text(setup.dataset->names.inputs[i])
                          : Sketch::stateName(i),
                      options.axes[axis] == i, [axis, i](ViewOptions& o, bool) {
                          o.axes[axis] = i;
                          if (o.axes[1 - axis] < 0 || o.axes[1 - axis] == i)
                              o.axes[1 - axis] = i == 0 ? 1 : 0;
                          o.windows.clear();
                      });
    }
}

void Pane::fillMenu(QMenu& menu) {
    menu.clear();
    qDeleteAll(menu.findChildren<QMenu*>(Qt::FindDirectChildrenOnly));
    const ViewOptions& options = figure_->options();
    for (const auto& [layer, label] : viewInfo(options.kind).layers)
        addToggle(menu, label, options.shows(layer),
                  [changed = layer](ViewOptions& o, bool on) { o.hidden.setFlag(changed, !on); });
    if (options.kind == ViewKind::Metrics)
        for (const auto& [axis, label] :
             {std::pair(MetricsAxis::Step, tr("Against step")), std::pair(MetricsAxis::Time, tr("Against time")),
              std::pair(MetricsAxis::Nfe, tr("Against NFE"))})
            addToggle(menu, label, options.metricsAxis == axis, [chosen = axis](ViewOptions& o, bool) {
                o.metricsAxis = chosen;
                o.windows.clear();
            });
    addAxisMenus(menu);
    menu.addSeparator();
    addToggle(menu, tr("Lock axes"), !options.windows.empty(), [this](ViewOptions& o, bool on) {
        o.windows.clear();
        for (const auto& panel : figure_->figure().panels)
            if (on)
                o.windows[panel.group] = panel.window;
    });
    menu.addSeparator();
    menu.addAction(tr("Split to the right"), this, [this] { emit wished(Wish::SplitRight); });
    menu.addAction(tr("Add a row below"), this, [this] { emit wished(Wish::SplitDown); });
    menu.addAction(tr("Export…"), this, [this] { emit wished(Wish::Export); });
}

} // namespace odescope
