#pragma once

#include "core/model/model.h"

namespace odescope {

/// The weight decay under which short trials of this untrained model predict best. Each trial trains on a part of the
/// model's training rows, and is scored on the rest of them; the held-out rows play no part. The result does not depend
/// on the number of threads. Throws Cancelled if `progress` asks it to stop.
double decayByTrials(const Model& model, const Dataset& table, const Progress& progress = {});

} // namespace odescope
