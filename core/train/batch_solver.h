#pragma once

#include "core/model/model.h"
#include "core/train/request.h"

#include <memory>

namespace odescope {

class ThreadPool;

/// Solves a model for many samples on a pool's threads, with the same bits for any number of them.
/// It keeps its memory between calls.
class BatchSolver {
public:
    explicit BatchSolver(ThreadPool& pool);
    ~BatchSolver();

    /// The outcome lasts until the next call. Throws InputError if the samples do not fit the model.
    const Outcome& solve(const Model& model, const Samples& samples, const Request& request = {});

    /// The activations that backprop may keep for one tile. Steps beyond them are evaluated twice.
    size_t tapeBytes = size_t{64} << 20U;

private:
    class Implementation;
    std::unique_ptr<Implementation> implementation_;
};

} // namespace odescope
