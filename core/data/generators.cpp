#include "core/data/generators.h"

#include "core/base/errors.h"
#include "core/base/random.h"

namespace odescope {
namespace {

using std::numbers::pi;
using Point = std::array<double, 2>;

Point polar(double radius, double angle) {
    return {radius * std::cos(angle), radius * std::sin(angle)};
}

/// A random point of a board over [−2, 2]² whose square has the colour `label`.
Point onBoard(int squares, int label, Random& random) {
    const int row = random.below(squares);
    const int column = 2 * random.below(squares / 2) + (row + label) % 2;
    const double side = 4.0 / squares;
    return {side * (column + random.uniform()) - 2, side * (row + random.uniform()) - 2};
}

/// Before the noise. One-dimensional sets use the first coordinate, and regression takes the second as its target.
Point cleanPoint(Generator generator, int label, int classes, Random& random) {
    const double side = label == 0 ? -1 : 1;
    switch (generator) {
    case Generator::Annuli:
        return polar(label + 1, random.angle());
    case Generator::Moons: {
        const Point arc = polar(1.4, random.uniform(0, pi));
        return {side * (0.7 - arc[0]), side * (0.35 - arc[1])};
    }
    case Generator::Spirals: {
        const double along = std::sqrt(random.uniform(0.015, 1));
        return polar(2.1 * along, 2.5 * pi * along + 2 * pi * label / classes);
    }
    case Generator::Xor:
        return onBoard(2, label, random);
    case Generator::Checkerboard:
        return onBoard(4, label, random);
    case Generator::Blobs:
        return polar(std::max(1.3, 0.25 * classes), 2 * pi * label / classes + pi / 4);
    case Generator::Reflection: {
        const double x = random.uniform(-1, 1);
        return {x, -x};
    }
    case Generator::Endpoints:
    case Generator::Crossing:
        return {side, -side};
    case Generator::Cloud:
        return {1, 0};
    case Generator::None:
    case Generator::FashionMnist:
    case Generator::Equations:
        break;
    }
    throw InputError("There is no data: set data.generator or data.file.");
}

} // namespace

Dataset generate(const DataSettings& settings, std::int64_t seed) {
    const Generator generator = settings.generator;
    const bool regression = generator == Generator::Reflection || generator == Generator::Endpoints;
    const bool dark = generator == Generator::Checkerboard && settings.darkOnly;
    const bool labelled = !regression && generator != Generator::Cloud && !dark;
    const size_t inputs = regression || generator == Generator::Crossing ? 1 : 2;
    const bool anyClasses =
        generator == Generator::Annuli || generator == Generator::Spirals || generator == Generator::Blobs;
    const int classes = anyClasses ? settings.classes : 2;
    const double noise = settings.noiseOrDefault();

    Dataset dataset;
    dataset.names = defaultNames(static_cast<int>(inputs), regression ? 1 : 0, labelled ? classes : 0);
    Random random(seed, Stream::Data);
    for (int i = 0; i < settings.samplesOrDefault(); ++i) {
        const int label = dark ? 0 : i % classes;
        Point point = cleanPoint(generator, label, classes, random);
        for (int d = regression ? 1 : 0; d < 2; ++d)
            point[d] += noise * random.normal();
        dataset.inputs.append({point.data(), inputs});
        if (regression)
            dataset.targets.append({&point[1], 1});
        if (labelled)
            dataset.labels.push_back(label);
    }
    return dataset;
}

} // namespace odescope
