#pragma once

#include "core/io/stores/experiment_file.h"
#include "core/io/stores/metrics_file.h"
#include "tests/support/fixtures.h"
#include "ui/controls/banner.h"
#include "ui/files/file_actions.h"
#include "ui/jobs/job_dialog.h"
#include "ui/panels/pane_area.h"
#include "ui/window/main_window.h"

#include <QAbstractButton>
#include <QApplication>
#include <QMessageBox>
#include <QSettings>
#include <QSlider>
#include <QTemporaryDir>

namespace odescope::test {

/// Long enough for the slowest sanitizer; no test measures time.
inline constexpr int patienceMs = 600'000;

/// Keeps settings and recovery files away from the user's own. It must outlive the window.
struct Sandbox {
    QTemporaryDir folder;

    Sandbox() {
        qputenv("XDG_DATA_HOME", folder.path().toUtf8());
        QCoreApplication::setOrganizationName(QStringLiteral("odescope-tests"));
        QSettings::setDefaultFormat(QSettings::IniFormat);
        QSettings::setPath(QSettings::IniFormat, QSettings::UserScope, folder.path());
    }
    QString file(const char* name) const { return folder.filePath(QLatin1String(name)); }
};

/// A line for each run, which differs if anything does: its place in the list, data, settings, weights or curves.
inline QStringList fingerprintOf(const RunSet& runs) {
    QStringList lines;
    for (const RunEntry& run : runs.all()) {
        const auto hashOf = [](const auto& values) { return qHashBits(values.data(), std::span(values).size_bytes()); };
        const History history = run.history();
        size_t weights = 0;
        for (const SharedSnapshot& kept : history.snapshots)
            weights = qHashMulti(weights, kept->step(), hashOf(kept->model.weights),
                                 hashOf(kept->optimizer.secondMoment), hashOf(kept->dataset->inputs.values()));
        const Snapshot& last = *run.status.latest;
        lines << text(fmt::format("{}, colour {}, {}{}: step {}, loss {}, settings {}, data {}, weights {}, curves {}",
                                  run.name.toStdString(), run.colour, run.active ? "ticked" : "kept",
                                  &run == &runs.selected() ? ", selected" : "", last.step(), last.test.loss,
                                  hashOf(experimentText(run.setup.experiment)),
                                  hashOf(run.setup.dataset->inputs.values()), weights,
                                  hashOf(metricsGrid(history.metrics).values())));
    }
    return lines;
}

/// The real window, driven as a user drives it. It trains at the highest speed.
class Window : public MainWindow {
public:
    explicit Window(QSize size = {1280, 720}) {
        resize(size);
        show();
        QSlider* const speed = named<QSlider>(QStringLiteral("Speed"));
        speed->setValue(speed->maximum());
    }

    Document& document() { return session().document; }
    LiveFigure& figure(int pane) const { return panes().panes()[pane]->figure(); }

    template <class Widget>
    Widget* named(const QString& name) const {
        for (Widget* widget : findChildren<Widget*>())
            if (widget->accessibleName() == name)
                return widget;
        qFatal("There is no control named %s", qPrintable(name));
    }
    void click(const char* name) const {
        QTest::mouseClick(named<QAbstractButton>(QString::fromUtf8(name)), Qt::LeftButton);
    }

    void press(Qt::Key key, Qt::KeyboardModifiers modifiers = {}) {
        activateWindow();
        QVERIFY(QTest::qWaitForWindowActive(this));
        QTest::keyClick(this, key, modifiers);
    }

    /// Through points in the coordinates of the pane's first panel.
    void drag(int pane, const Polyline& points, Qt::MouseButton button = Qt::LeftButton) const {
        LiveFigure& target = figure(pane);
        const Viewport port = target.viewport(0);
        QTest::mousePress(&target, button, {}, port.toPixel(points.front()).toPoint());
        for (const Point& point : points)
            QTest::mouseMove(&target, port.toPixel(point).toPoint());
        QTest::mouseRelease(&target, button, {}, port.toPixel(points.back()).toPoint());
    }

    /// The runs, once they rest.
    QStringList fingerprint() {
        if (!QTest::qWaitFor([&] { return document().runs().settled(); }, patienceMs))
            qFatal("The runs do not come to rest");
        return fingerprintOf(document().runs());
    }

    /// Until training rests and every visible picture is final.
    [[nodiscard]] bool settle() {
        return QTest::qWaitFor(
            [&] {
                return document().runs().settled() && std::ranges::all_of(panes().panes(), [](const Pane* pane) {
                           return !pane->isVisible() || pane->figure().current();
                       });
            },
            patienceMs);
    }
};

/// Calls `answer` on the next modal dialog that asks something.
inline void whenAsked(const std::function<void(QWidget&)>& answer) {
    QTimer::singleShot(5, qApp, [answer] {
        if (QWidget* const dialog = QApplication::activeModalWidget(); dialog && !qobject_cast<JobDialog*>(dialog))
            answer(*dialog);
        else
            whenAsked(answer);
    });
}

inline void answerWith(QMessageBox::StandardButton button) {
    whenAsked([button](QWidget& box) { static_cast<QMessageBox&>(box).button(button)->click(); });
}

} // namespace odescope::test
