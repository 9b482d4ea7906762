#pragma once

#include <functional>
#include <stop_token>

namespace odescope {

/// How long work tells how far it is, and learns that it shall stop. The default one tells nobody and never stops.
class Progress {
public:
    /// Gets fractions from 0 to 1, on whichever threads do the work.
    using Listener = std::function<void(double)>;

    Progress() = default;
    explicit Progress(std::stop_token stop, Listener listener = {});

    const std::stop_token& stop() const { return stop_; }
    /// Throws Cancelled if a stop was requested.
    void check() const;
    /// Tells the listener how much is done.
    void tell(double fraction) const;
    /// Both: checks, and tells that `done` of `whole` is done.
    void reach(double done, double whole) const;
    /// For a part of the work, whose own 0 and 1 are `from` and `to` of this.
    Progress part(double from, double to) const;

private:
    std::stop_token stop_;
    Listener listener_;
};

} // namespace odescope
