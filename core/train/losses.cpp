#include "core/train/losses.h"

#include <cmath>
#include <numbers>

namespace odescope {

double crossEntropy(Lane logits, int classes, int label, double weight, Lane bar) {
    float top = logits[0];
    for (int c = 1; c < classes; ++c)
        top = std::max(top, logits[c]);
    double others = 0;
    for (int c = 0; c < classes; ++c) {
        bar[c] = logits[c] == top ? 1 : std::exp(logits[c] - top);
        others += c == label ? 0 : bar[c];
    }
    const double sum = others + bar[label];
    for (int c = 0; c < classes; ++c)
        bar[c] = static_cast<float>(weight * (c == label ? -others : bar[c]) / sum);
    return std::log(sum) + (top - logits[label]);
}

double squaredError(Lane outputs, std::span<const float> targets, const Scaling& scaling, bool scaled, double weight,
                    Lane bar) {
    const double share = 1.0 / count(targets);
    double loss = 0;
    for (int c = 0; c < count(targets); ++c) {
        const double miss = static_cast<double>(outputs[c]) - targets[c];
        const double unit = scaling.scaleOf(c) * scaling.scaleOf(c);
        loss += share * unit * miss * miss;
        bar[c] = static_cast<float>(weight * share * (scaled ? 1 : unit) * 2 * miss);
    }
    return loss;
}

double gaussianSurprise(Lane state, int size, const ModelSettings::Base& base, int label, double weight, Lane bar) {
    const double variance = base.deviation * base.deviation;
    double loss = 0.5 * size * std::log(2 * std::numbers::pi * variance);
    for (int d = 0; d < size; ++d) {
        const double offset = state[d] - (base.means.empty() ? 0 : base.means[label][d]);
        loss += 0.5 * offset * offset / variance;
        bar[d] = static_cast<float>(weight * offset / variance);
    }
    return loss;
}

double probabilityOf(std::span<const float> logits, int index) {
    double sum = 0;
    for (int c = 0; c < count(logits); ++c)
        sum += c == index ? 1 : std::exp(logits[c] - logits[index]);
    return 1 / sum;
}

int mostLikely(std::span<const float> logits) {
    return static_cast<int>(std::ranges::max_element(logits) - logits.begin());
}

} // namespace odescope
