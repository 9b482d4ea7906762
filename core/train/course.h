#pragma once

#include "core/model/dynamics.h"
#include "core/ode/step.h"
#include "core/train/batch.h"

namespace odescope {

/// The way of a tile of stretches from row to row. It cuts the solve into pieces, feeds the forcings, scores each row,
/// and hands the rows' cotangents in on the way back. Each lane goes from its own row to its own next one, so the
/// lanes need not share their times. The way between two rows is one piece for each segment of the weights.
class Course {
public:
    /// For the `size` samples from position `first` of the request. `state` is what h_x gave, and becomes the first
    /// state. `ends` get the depths of the last rows. The first row is scored at once. All references are borrowed
    /// until the tile is done.
    void begin(const Batch& batch, const Binding& binding, const Dynamics& dynamics, int first, int size, Lanes* state,
               Depths& ends);

    int pieces() const { return (longest_ - 1) * segments(); }
    Piece open(int piece, Lanes* state) const;
    /// Scores the row at which the piece ends, if it ends at one. Lanes that are not `sound` have failed.
    void close(int piece, const Lanes* state, LaneMask sound);
    /// As in Outcome::losses.
    double loss(int lane) const;

    /// Adds the cotangents of the rows that lie at the end of this piece or later, and have not been added yet.
    void addCotangentsFrom(int piece, Lanes* stateBar);
    /// For a solve that enters the piece from its end.
    void setSlopes(int piece, Lanes* state) const;
    /// Turns the cotangent of the first state into that of h_x. Where the start was given, training draws h_x to it.
    void finishCotangent(Lanes* stateBar);

private:
    int segments() const { return binding_->settings().segments(); }
    const Record& record() const { return *batch_->samples.record; }
    std::span<const float> givenStart(int lane) const;
    void score(int row, const Lanes* state, LaneMask sound);

    const Batch* batch_ = nullptr;
    const Binding* binding_ = nullptr;
    int forcingRow_ = 0;
    int first_ = 0;
    int size_ = 0;
    std::array<Stretch, laneCount> stretches_{};
    int longest_ = 0;
    int rowsToAdd_ = 0;
    std::array<double, laneCount> sums_{};
    Rows entered_; ///< what h_x gave
    Rows rowBars_; ///< the cotangent of z at each row
    Rows frame_;
    Rows deltas_;
};

} // namespace odescope
