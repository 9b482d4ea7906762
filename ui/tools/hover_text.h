#pragma once

#include "ui/figures/mark_painter.h"

namespace odescope {

/// The values under the pointer, as plain text: those of the nearest mark or of the place itself, and of the map.
QString hoverText(const Figure& figure, const Panel& panel, const Viewport& viewport, QPointF pixel);

} // namespace odescope
