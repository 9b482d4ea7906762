#include "core/data/places.h"

#include <bit>
#include <cmath>

namespace odescope {

std::vector<std::uint32_t> placesOf(const Samples& samples) {
    // As fine as 32 bits allow, beside the class.
    const int labelBits =
        samples.labels.empty() ? 0 : std::bit_width(static_cast<unsigned>(std::ranges::max(samples.labels)));
    const int dimensions = std::min(samples.inputs.columns(), 3);
    const int bits = std::min(12, (31 - labelBits) / std::max(dimensions, 1));
    std::vector<std::uint32_t> places(samples.size());
    for (int d = 0; d < dimensions; ++d) {
        float reach = 1e-30F;
        for (int row = 0; row < samples.size(); ++row)
            reach = std::fmax(reach, std::abs(samples.inputs(row, d)));
        for (int row = 0; row < samples.size(); ++row) {
            const auto cell =
                static_cast<unsigned>(std::fmax(0.0F, (samples.inputs(row, d) / reach + 1) * 0.499F * (1U << bits)));
            for (int bit = 0; bit < bits; ++bit)
                places[row] |= (cell >> bit & 1U) << (bit * dimensions + d);
        }
    }
    for (int row = 0; dimensions > 0 && row < count(samples.labels); ++row)
        places[row] |= static_cast<std::uint32_t>(samples.labels[row]) << (dimensions * bits);
    return places;
}

void sortByPlace(std::span<int> rows, const std::vector<std::uint32_t>& places) {
    std::ranges::sort(rows, {}, [&](int row) { return std::pair(places[row], row); });
}

} // namespace odescope
