#pragma once

#include "core/model/dynamics.h"
#include "core/model/entrance.h"
#include "core/ode/adjoint.h"
#include "core/ode/tape.h"
#include "core/train/course.h"

namespace odescope {

/// Takes one tile of samples through the model and back, in phases, so that a group of them can keep in step. It keeps
/// its memory from tile to tile.
///
/// The order is begin(), then openPiece(), a solve and closePiece() for each piece, then finishForward(). For a
/// gradient, backpropagate() follows, or beginAdjoint() and the adjoint's pieces; then finishGradient() and
/// flushGradient().
class TileJob {
public:
    /// Once for each call of the batch solver. The batch is borrowed until that call ends.
    void bind(const Batch& batch);
    /// Loads the tile with this index in the request, and forms its first state. `gradient` has
    /// Architecture::workingCount values and is added to; it is null if nothing is differentiated.
    void begin(int tile, float* gradient);
    /// The segments, and one more for going on past them; or those of a Course.
    int pieces() const;
    void openPiece(int index);
    void closePiece(int index);
    /// Writes outputs and losses, and prepares the cotangent of the last state.
    void finishForward();
    void backpropagate();
    void beginAdjoint();
    void openAdjointPiece(int index);
    /// From the cotangent of the first state to the rest of the gradient.
    void finishGradient();
    /// Adds what was held back over all tiles since the last call. They must all have had the same `gradient`.
    void flushGradient() { dynamics_.completeGradient(); }

    TileSolver& solver() { return solver_; }
    Adjoint& adjoint() { return adjoint_; }
    bool failed() const;

private:
    void loadSamples();
    StepObserver* prepareObserver();
    /// Writes one sample's outputs and its cotangents, and returns its loss.
    double score(int lane, Lanes* outputs, Lanes* outputBar);
    int labelAt(int lane) const;
    bool ofSeries() const { return batch_->samples.record != nullptr; }
    /// The lanes that take steps: one for each sample, or all for an image.
    int busyLanes() const { return batch_->architecture.layout ? laneCount : size_; }

    const Batch* batch_ = nullptr;
    NetScratch scratch_;
    Binding binding_;
    Entrance entrance_;
    Dynamics dynamics_;
    TileSolver solver_;
    Tape tape_;
    Adjoint adjoint_;
    PathRecorder recorder_;
    Course course_;

    int first_ = 0;
    int size_ = 0;
    std::vector<float> pixels_;
    std::vector<float> reported_; ///< the outputs of the sample that was scored last
    Rows inputs_;
    Rows oneHot_;
    Depths ends_{};
    Rows readoutFrame_;
    Rows readoutDeltas_;
    Rows stateBar_;
    Rows inputBar_;
    Lanes endBar_{};
};

} // namespace odescope
