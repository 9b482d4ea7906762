#include "core/base/progress.h"

#include "core/base/errors.h"

#include <cmath>

namespace odescope {

Progress::Progress(std::stop_token stop, Listener listener) : stop_(std::move(stop)), listener_(std::move(listener)) {}

void Progress::check() const {
    if (stop_.stop_requested())
        throw Cancelled();
}

void Progress::reach(double done, double whole) const {
    check();
    if (whole > 0)
        tell(done / whole);
}

void Progress::tell(double fraction) const {
    if (listener_)
        listener_(std::min(fraction, 1.0));
}

Progress Progress::part(double from, double to) const {
    if (!listener_)
        return *this;
    return Progress(stop_, [from, to, whole = listener_](double fraction) { whole(std::lerp(from, to, fraction)); });
}

} // namespace odescope
