#pragma once

#include "core/config/experiment.h"

#include <QWidget>

namespace odescope {

/// A row of the settings that overrule the table reader.
class ReaderOptions : public QWidget {
    Q_OBJECT

public:
    /// Edits the experiment, which must outlive it, and then calls `changed`.
    ReaderOptions(Experiment& experiment, const std::function<void()>& changed);
};

} // namespace odescope
