#pragma once

#include "core/model/model.h"
#include "core/train/request.h"

#include <memory>

namespace odescope {

class ThreadPool;

/// Solves a model for many samples on a pool's threads, with the same bits for any number of them. It gives
/// predictions, losses, paths and gradients. It keeps its memory between calls, so reuse it; each call may bring
/// another model. One thread at a time may call it, and nothing else may use the pool meanwhile.
class BatchSolver {
public:
    /// The pool must outlive the solver.
    explicit BatchSolver(ThreadPool& pool);
    ~BatchSolver();

    ThreadPool& pool() const { return pool_; }

    /// Blocks until the requested rows are solved. `samples` are in the model's units:
    /// `model.encoding.encode(dataset)`. All arguments are borrowed for the call. The outcome belongs to the solver,
    /// and the next call overwrites it.
    ///
    /// A solve that diverges or is stopped does not throw; check Outcome::failure(). Throws InputError if the settings
    /// have no meaning, the weights or the samples do not fit them, a gradient lacks its labels or targets, or the
    /// solve would need more than limits::solveBytes.
    const Outcome& solve(const Model& model, const Samples& samples, const Request& request = {});

    /// The bytes of activations that backprop may keep for one tile. Steps beyond them are evaluated twice.
    size_t tapeBytes = size_t{64} << 20U;

private:
    class Implementation;
    ThreadPool& pool_;
    std::unique_ptr<Implementation> implementation_;
};

} // namespace odescope
