#include "core/tasks/logits.h"
#include "ui/figures/views/views.h"

#include <cmath>

namespace odescope::views {
namespace {

constexpr double captionPixels = 15;
constexpr double gapPixels = 4;

/// Equal places for pictures of one shape in a panel, in reading order, each with room for a caption under it.
class Tiling {
public:
    Tiling(const Sketch& sketch, int columns, int rows, double caption)
        : columns_(columns), rows_(rows), caption_(caption), gap_(gapPixels * sketch.theme.scale) {
        const ImageShape shape = sketch.analysis.settings().imageShape();
        const double aspect = static_cast<double>(shape.height) / shape.width;
        width_ = std::max(1.0, std::floor(std::min(sketch.size[0] / columns - gap_,
                                                   (sketch.size[1] / rows - gap_ - caption) / aspect)));
        height_ = std::max(1.0, std::round(width_ * aspect));
        corner_ = {std::round((sketch.size[0] - columns * pitch() + gap_) / 2),
                   std::round((sketch.size[1] + rows * (height_ + caption + gap_) - gap_) / 2)};
    }

    /// The one in which so many pictures are largest.
    static Tiling toFit(const Sketch& sketch, int pictures) {
        Tiling best(sketch, 1, pictures, 0);
        for (int columns = 2; columns <= pictures; ++columns)
            if (const Tiling other(sketch, columns, (pictures + columns - 1) / columns, 0); other.width_ > best.width_)
                best = other;
        return best;
    }

    int size() const { return columns_ * rows_; }
    double pitch() const { return width_ + gap_; }
    Box box(int index) const {
        const std::div_t place = std::div(index, columns_);
        const double left = corner_[0] + place.rem * pitch();
        const double top = corner_[1] - place.quot * (height_ + caption_ + gap_);
        return {{left, top - height_}, {left + width_, top}};
    }

private:
    int columns_;
    int rows_;
    double caption_;
    double gap_;
    double width_;
    double height_;
    Point corner_;
};

/// A plane, which is stored from the top down, as the values of a map.
template <class Value>
Grid<float> upright(ImageShape shape, std::span<const Value> plane) {
    Grid<float> values(shape.height, shape.width);
    for (int y = 0; y < shape.height; ++y)
        std::ranges::copy(plane.subspan(y * shape.width, shape.width), values.row(shape.height - 1 - y).begin());
    return values;
}

HeatMap pictureOf(const Images& images, int row, const Box& box) {
    const auto [height, width] = images.shape;
    const std::span<const std::uint8_t> bytes = images.bytes.row(row);
    const int channelStep = images.channels() >= 3 ? height * width : 0;
    QImage image(width, height, QImage::Format_RGB32);
    for (int i = 0; i < height * width; ++i)
        image.setPixel(i % width, i / width, qRgb(bytes[i], bytes[i + channelStep], bytes[i + 2 * channelStep]));
    return {Sketch::tr("image %1").arg(row + 1), box, upright(images.shape, bytes), image, false, true};
}

Lines outlineOf(const Box& box, const QString& name, const QColor& colour, double width) {
    return {name, colour, {{box.at(0.5, 0), box.at(1, 0), box.high, box.at(0, 1), box.low, box.at(0.5, 0)}}, width};
}

/// Nearly all values at all depths lie in it, so that the colours mean the same while the depth moves.
ColourBar barFor(const Paths& probe) {
    std::vector<float> values;
    for (size_t i = 0; i < probe.outcome.paths.values().size(); i += 1 + probe.outcome.paths.values().size() / 20'000)
        if (const float value = probe.outcome.paths.values()[i]; std::isfinite(value))
            values.push_back(value);
    const auto quantile = [&](double share) -> double {
        const auto at = values.begin() + static_cast<std::ptrdiff_t>(share * count(values));
        std::ranges::nth_element(values, at);
        return values.empty() ? 0 : *at;
    };
    return {QStringLiteral("z"), Theme::valueMap(), quantile(0.005), quantile(0.995)};
}

} // namespace

void gallery(const Sketch& sketch, const std::function<Label(const Outcome&, int)>& captionOf) {
    const Samples& shown = sketch.analysis.shown();
    sketch.framePixels();
    if (shown.size() == 0) {
        sketch.panel.notice = Sketch::tr("No data: open images for this model.");
        return;
    }
    // Large enough to be recognised, and in a file no more than can be taken in.
    const double caption = captionPixels * sketch.theme.scale;
    const double side = std::max(60 * sketch.theme.scale,
                                 std::sqrt(sketch.size[0] * sketch.size[1] / std::min(shown.size(), 60)) - caption);
    const Tiling tiling(sketch, std::max(1, static_cast<int>(sketch.size[0] / side)),
                        std::max(1, static_cast<int>(std::lround(sketch.size[1] / (side + caption) - 0.2))), caption);
    const int pictures = std::min(tiling.size(), shown.size());
    const Outcome& outcome = sketch.analysis.shownOutcome();
    const std::span<const std::uint8_t> probed = sketch.probe().samples.images->bytes.row(0);
    for (int row = 0; row < pictures; ++row) {
        const Box box = tiling.box(row);
        Label label = captionOf(outcome, row);
        HeatMap picture = pictureOf(*shown.images, row, box);
        picture.name += QStringLiteral(": ") + label.text;
        sketch.add(std::move(picture));
        label.at = {box.at(0.5, 0)[0], box.low[1] - 0.55 * caption};
        label.size = 0.82;
        label.room = tiling.pitch();
        if (label.colour.isValid())
            sketch.add(outlineOf(box, Sketch::tr("wrong: it is %1").arg(sketch.className(shown.labels[row])),
                                 label.colour, 2));
        sketch.add(std::move(label));
        if (sketch.options.shows(Layer::Probe) && std::ranges::equal(probed, shown.images->bytes.row(row)))
            sketch.add(Dots{
                Sketch::tr("probe"),
                {{{box.low[0] + 0.6 * caption, box.high[1] - 0.6 * caption}, sketch.theme.ink().rgb(), Marker::Probe}},
                6});
    }
    sketch.panel.role = PanelRole::Input;
    sketch.panel.probeAt = [=](Point at, bool /*snaps*/) {
        const auto distance = [&](int row) {
            return std::hypot(tiling.box(row).at(0.5, 0.4)[0] - at[0], tiling.box(row).at(0.5, 0.4)[1] - at[1]);
        };
        int nearest = 0;
        for (int row = 1; row < pictures; ++row)
            nearest = distance(row) < distance(nearest) ? row : nearest;
        const std::span<const std::uint8_t> bytes = shown.images->bytes.row(nearest);
        return Probe{{bytes.begin(), bytes.end()}, shown.labels[nearest]};
    };
}

void predictions(const Sketch& sketch) {
    gallery(sketch, [&](const Outcome& outcome, int row) {
        if (outcome.status[row] != SolveStatus::Done)
            return Label{.text = Sketch::tr("no solution"), .colour = sketch.theme.alert()};
        const int guess = mostLikely(outcome.outputs.row(row));
        return Label{.text = sketch.className(guess),
                     .colour = guess == sketch.analysis.shown().labels[row] ? QColor() : sketch.theme.alert()};
    });
    sketch.figure.caption =
        (sketch.analysis.holdsRowsOut() ? Sketch::tr("Test images with their predicted class; errors are framed.")
                                        : Sketch::tr("Images with their predicted class; errors are framed.")) +
        Sketch::tr(" Click one to follow it.");
}

void channels(const Sketch& sketch) {
    sketch.figure.caption = Sketch::tr("One image, and the channels of its state.");
    if (!sketch.ofImages()) {
        sketch.panel.notice =
            Sketch::tr("Only images have channels. Choose Fashion-MNIST, or open a folder of images.");
        return;
    }
    constexpr int mostChannels = 63;
    const ModelSettings& model = sketch.analysis.settings();
    const Paths& probe = sketch.analysis.wholeProbe(sketch.stage.probe);
    const int shown = std::min(model.stateSize(), mostChannels);
    const Tiling tiling = Tiling::toFit(sketch, 1 + shown);
    sketch.framePixels();
    sketch.add(pictureOf(*probe.samples.images, 0, tiling.box(0)));

    const ColourBar bar = barFor(probe);
    const Grid<float> state = probe.statesAt(sketch.depth());
    for (int c = 0; c < shown; ++c) {
        sketch.addMap(tiling.box(1 + c), upright(model.imageShape(), state.row(0).subspan(c * model.pixels())), bar,
                      false);
        auto& map = std::get<HeatMap>(sketch.panel.marks.back());
        map.name = Sketch::stateName(c);
        map.tiles = true;
    }
    const std::span<const float> logits = probe.outcome.outputs.row(0);
    const QString verdict = probe.outcome.failure() ? Sketch::tr("Its solve failed.")
                                                    : Sketch::tr("It is %1, and is taken for %2 (%3).")
                                                          .arg(sketch.className(probe.samples.labels[0]),
                                                               sketch.className(mostLikely(logits)),
                                                               percent(probabilityOf(logits, mostLikely(logits))));
    sketch.figure.caption = Sketch::tr("The chosen image, and %1 of its state at s = %2.")
                                .arg(shown < model.stateSize() ? Sketch::tr("the first %1 channels").arg(shown)
                                     : shown > 1               ? Sketch::tr("the channels")
                                                               : Sketch::tr("the one channel"))
                                .arg(sketch.depth(), 0, 'f', 2);
    if (sketch.figure.panels.size() == 1 && sketch.analysis.dataset().size() > 0)
        sketch.figure.caption += u' ' + verdict;
}

} // namespace odescope::views
