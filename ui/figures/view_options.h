#pragma once

#include "core/analysis/plane.h"

#include <QFlags>

#include <map>

namespace odescope {

enum class ViewKind {
    Input,
    Flow,
    Depth,
    Space,
    NfeMap,
    DepthMap,
    Weights,
    Steps,
    Filmstrip,
    Metrics,
    Check,
    Readout,
    Channels,
    Confusion,
    Series,
    Quality
};

enum class Layer {
    Map = 1,
    Streamlines = 2,
    Paths = 4,
    Points = 8,
    Grid = 16,
    Boundary = 32,
    Probe = 64,
    Samples = 128,
    DepthAxis = 256,
    FixedPoints = 512,
    Nullclines = 1024,
    Divergence = 2048,
    Stretch = 4096,
    TrueField = 8192,
    Forecast = 16384,
    Pairs = 32768
};
using Layers = QFlags<Layer>;

enum class MetricsAxis { Step, Time, Nfe };

/// What the user has chosen for one pane.
struct ViewOptions {
    static constexpr int automaticAxis = -1;
    static constexpr int principalAxis = -2;

    ViewKind kind = ViewKind::Input;
    Layers hidden = Layers(Layer::Grid) | Layer::DepthAxis | Layer::FixedPoints | Layer::Nullclines |
                    Layer::Divergence | Layer::Stretch | Layer::Pairs;
    /// Entries of the input or state; or automatically the inputs that matter most, and a large state's principal axes.
    std::array<int, 2> axes{automaticAxis, automaticAxis};
    double yaw = -0.6;
    double pitch = 0.35;
    MetricsAxis metricsAxis = MetricsAxis::Step;
    /// Windows that the user has fixed, by panel group. The others follow the data.
    std::map<int, Box> windows;

    bool shows(Layer layer) const { return !hidden.testFlag(layer); }
};

/// Rows of panes.
using Arrangement = std::vector<std::vector<ViewOptions>>;
inline constexpr size_t mostPanesAcross = 4;
inline constexpr size_t mostPaneRows = 3;

/// A row's share of the height. Charts need less than pictures.
inline double rowWeight(const std::vector<ViewOptions>& row) {
    return row.size() == 1 && row[0].kind == ViewKind::Metrics ? 0.48 : 1;
}

} // namespace odescope
