#include "core/train/pairing.h"

#include "core/simd/lanes.h"
#include "core/train/assignment.h"

#include <numeric>

namespace odescope {

static_assert(mostAssigned == laneCount, "A part is assigned, and then is one tile.");

void drawNoise(const ModelSettings::Base& base, int label, Random& random, std::span<float> out) {
    std::array<double, 2> normals{};
    for (int d = 0; d < count(out); ++d) {
        if (d % 2 == 0)
            normals = random.twoNormals();
        out[d] = static_cast<float>((base.means.empty() ? 0 : base.means[label][d]) + base.deviation * normals[d % 2]);
    }
}

void Pairing::draw(const Model& model, const Samples& samples, std::span<const int> rows, int pairs, Random& random) {
    const ModelSettings& settings = model.experiment.model;
    samples_ = &samples;
    conditional_ = settings.isConditional();
    optimal_ = model.experiment.training.coupling == Coupling::Optimal;
    rows_.resize(pairs);
    // Whole turns, and then a random few, so that no row counts more than the others.
    for (int pair = 0; pair < pairs; ++pair)
        rows_[pair] = rows[pair < pairs - pairs % count(rows) ? pair % count(rows) : random.below(count(rows))];
    if (optimal_ && conditional_)
        std::ranges::sort(rows_, {}, [&](int row) { return std::pair(labelOf(row), row); });
    draws_.resize(pairs);
    std::iota(draws_.begin(), draws_.end(), 0);
    noise_.assign(pairs, settings.inputs);
    for (int pair = 0; pair < pairs; ++pair)
        drawNoise(settings.base, label(pair), random, noise_.row(pair));

    partStarts_.assign(1, 0);
    for (int first = 0, end = 0; first < pairs; first = end) {
        end = optimal_ ? first + 1 : std::min(pairs, first + laneCount);
        while (optimal_ && end < pairs && label(end) == label(first))
            ++end;
        halve(first, end, random);
    }
}

void Pairing::halve(int first, int end, Random& random) {
    const int size = end - first;
    if (size <= mostAssigned) {
        partStarts_.push_back(end);
        return;
    }
    const int lower = (size / mostAssigned + 1) / 2 * mostAssigned;
    direction_.resize(noise_.columns());
    drawNoise({}, 0, random, direction_);
    const auto part = [&](const Grid<float>& points, std::span<int> indices) {
        keyed_.clear();
        for (const int index : indices) {
            const float along =
                std::inner_product(direction_.begin(), direction_.end(), points.row(index).begin(), 0.0F);
            keyed_.emplace_back(std::isnan(along) ? 0 : along, index);
        }
        std::ranges::nth_element(keyed_, keyed_.begin() + lower);
        std::ranges::transform(keyed_, indices.begin(), &std::pair<float, int>::second);
    };
    part(samples_->inputs, std::span(rows_).subspan(first, size));
    part(noise_, std::span(draws_).subspan(first, size));
    halve(first, first + lower, random);
    halve(first + lower, end, random);
}

void Pairing::finish(int part) {
    const int size = firstOf(part + 1) - firstOf(part);
    if (optimal_)
        assignOptimally(samples_->inputs, std::span(rows_).subspan(firstOf(part), size), noise_,
                        std::span(draws_).subspan(firstOf(part), size));
}

} // namespace odescope
