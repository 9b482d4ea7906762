#pragma once

#include "ui/figures/view_options.h"

#include <string>

/// The panes as the text that workspaces and the remembered layout store.
namespace odescope {

std::string arrangementText(const Arrangement& arrangement);
/// Throws InputError, which names the `source`.
Arrangement parseArrangement(std::string_view text, std::string_view source);

} // namespace odescope
