#include "core/train/optimizer.h"

#include <Eigen/Core>

#include <array>
#include <numbers>
#include <numeric>

namespace odescope {
namespace {

constexpr double firstDecay = 0.9;
constexpr double secondDecay = 0.999;
constexpr float epsilon = 1e-8F;

auto mapped(std::span<float> values) {
    return Eigen::Map<Eigen::ArrayXf>(values.data(), static_cast<Eigen::Index>(values.size()));
}

} // namespace

double learningRateAt(const TrainingSettings& training, int step) {
    if (training.schedule == Schedule::Constant || training.steps == 0)
        return training.learningRate;
    const double progress = static_cast<double>(step % training.steps) / training.steps;
    return training.learningRate * (1 + std::cos(std::numbers::pi * progress)) / 2;
}

bool optimize(const TrainingSettings& training, std::span<const float> gradient, std::span<float> weights,
              OptimizerState& state) {
    const Eigen::Map<const Eigen::ArrayXf> raw(gradient.data(), static_cast<Eigen::Index>(gradient.size()));
    // Summed in order: Eigen's order would depend on the buffer's address, and a seed must give the same bits.
    std::array<double, 8> sums{};
    const size_t whole = gradient.size() - gradient.size() % sums.size();
    for (size_t first = 0; first < whole; first += sums.size())
        for (size_t i = 0; i < sums.size(); ++i)
            sums[i] += static_cast<double>(gradient[first + i]) * gradient[first + i];
    double squares = std::accumulate(sums.begin(), sums.end(), 0.0);
    for (const double value : gradient.subspan(whole))
        squares += value * value;
    if (!std::isfinite(squares))
        return false;

    const double rate = learningRateAt(training, state.step++);
    const auto clip =
        static_cast<float>(training.clip > 0 ? std::min(1.0, training.clip / (std::sqrt(squares) + 1e-6)) : 1);
    const bool decoupled = training.optimizer == OptimizerKind::AdamW;
    auto values = mapped(weights);
    const auto slope = clip * raw + static_cast<float>(decoupled ? 0 : training.weightDecay) * values;
    if (training.optimizer == OptimizerKind::Sgd) {
        values -= static_cast<float>(rate) * slope;
        return values.allFinite();
    }

    state.firstMoment.resize(weights.size());
    state.secondMoment.resize(weights.size());
    ++state.adamSteps;
    auto first = mapped(state.firstMoment);
    auto second = mapped(state.secondMoment);
    first = static_cast<float>(firstDecay) * first + static_cast<float>(1 - firstDecay) * slope;
    second = static_cast<float>(secondDecay) * second + static_cast<float>(1 - secondDecay) * slope.square();
    if (decoupled)
        values *= static_cast<float>(1 - rate * training.weightDecay);
    const auto size = static_cast<float>(rate / (1 - std::pow(firstDecay, state.adamSteps)));
    const auto correction = static_cast<float>(1 / std::sqrt(1 - std::pow(secondDecay, state.adamSteps)));
    values -= size * first / (correction * second.sqrt() + epsilon);
    // A sum of zeros is the same in any order, and NaN if a value is not finite.
    return (0 * values + 0 * second).sum() == 0;
}

} // namespace odescope
