#include "core/config/experiment.h"

namespace odescope {

double DataSettings::noiseOrDefault() const {
    if (noise)
        return *noise;
    switch (generator) {
    case Generator::Annuli:
    case Generator::Moons:
    case Generator::Cloud:
        return 0.1;
    case Generator::Spirals:
        return 0.06;
    case Generator::Blobs:
    case Generator::Crossing:
        return 0.3;
    case Generator::Equations:
        return 0.02;
    default:
        return 0;
    }
}

} // namespace odescope
