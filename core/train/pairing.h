#pragma once

#include "core/base/random.h"
#include "core/model/model.h"

namespace odescope {

/// Writes a draw from the Gaussian of a density's class.
void drawNoise(const ModelSettings::Base& base, int label, Random& random, std::span<float> out);

/// The pairs of rows and noise of one step of flow matching. They come in parts, which can be finished on any threads.
/// It keeps its memory between calls.
class Pairing {
public:
    /// Draws noise for `pairs` of the rows, which take turns if they are fewer. Under optimal coupling, the rows and
    /// the noise of each class are halved along random directions, again and again, until the parts are small enough to
    /// assign exactly. All arguments must outlive the use of the pairs.
    void draw(const Model& model, const Samples& samples, std::span<const int> rows, int pairs, Random& random);

    int parts() const { return count(partStarts_) - 1; }
    /// A part has at most a tile's worth of pairs, from this one up to the first of the next part.
    int firstOf(int part) const { return partStarts_[part]; }
    /// Completes the pairs of one part.
    void finish(int part);

    std::span<const float> data(int pair) const { return samples_->inputs.row(rows_[pair]); }
    std::span<const float> noise(int pair) const { return noise_.row(draws_[pair]); }
    int label(int pair) const { return labelOf(rows_[pair]); }

private:
    int labelOf(int row) const { return conditional_ && !samples_->labels.empty() ? samples_->labels[row] : 0; }
    void halve(int first, int end, Random& random);

    const Samples* samples_ = nullptr;
    bool conditional_ = false;
    bool optimal_ = false;
    std::vector<int> rows_;
    std::vector<int> draws_;
    Grid<float> noise_;
    std::vector<int> partStarts_;
    std::vector<float> direction_;
    std::vector<std::pair<float, int>> keyed_;
};

} // namespace odescope
