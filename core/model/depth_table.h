#pragma once

#include "core/base/grid.h"
#include "core/simd/lanes.h"

namespace odescope {

/// A set of weights, or of their gradients, for each of a few depths. With equal steps all tiles ask for the same ones.
class DepthTable {
public:
    static constexpr int mostDepths = 64;

    /// Forgets all depths. Each set then has `values` numbers.
    void reset(int values) {
        setRows_ = (values + laneCount - 1) / laneCount;
        depths_.clear();
    }
    std::span<const float> depths() const { return depths_; }
    int setRows() const { return setRows_; }
    Lanes* set(int index) { return sets_.data() + index * setRows_; }
    /// Whether the caller should reset() before it adds more. add() does not check this.
    bool full() const { return count(depths_) >= mostDepths || count(depths_) * setRows_ >= mostRows; }

    /// The set for exactly this depth; null if the depth is new. The pointer lasts until add() or reset().
    float* find(float depth) {
        // A solve goes through the depths in order, forwards or backwards.
        for (const int index : {recent_, recent_ + 1, recent_ - 1})
            if (index >= 0 && index < count(depths_) && depths_[index] == depth)
                return set(recent_ = index)->data();
        recent_ = static_cast<int>(std::ranges::find(depths_, depth) - depths_.begin());
        return recent_ < count(depths_) ? set(recent_)->data() : nullptr;
    }
    /// A set of zeros. It may move those that were found before.
    float* add(float depth) {
        recent_ = count(depths_);
        depths_.push_back(depth);
        atLeast(sets_, count(depths_) * setRows_);
        zeroRows(set(recent_), setRows_);
        return set(recent_)->data();
    }

private:
    static constexpr int mostRows = 1 << 14;

    std::vector<float> depths_;
    Rows sets_;
    int setRows_ = 0;
    int recent_ = 0;
};

} // namespace odescope
