#pragma once

#include "core/io/common/json.h"
#include "ui/figures/view_options.h"

/// Panes as workspaces, lessons and the remembered layout store them. A view with default options is just its name.
namespace odescope {

Json toJson(const Arrangement& arrangement);
/// Throws InputError.
Arrangement arrangementFrom(const Json& json);

/// Throws InputError at a key that is not among `known`, and suggests the nearest.
void requireKeys(const Json& object, std::initializer_list<std::string_view> known);

} // namespace odescope
