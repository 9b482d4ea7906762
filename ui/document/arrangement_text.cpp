#include "ui/document/arrangement_text.h"

#include "ui/document/view_json.h"

namespace odescope {

std::string arrangementText(const Arrangement& arrangement) {
    return toJson(arrangement).dump();
}

Arrangement parseArrangement(std::string_view text, std::string_view source) {
    return reading(source, [&] { return arrangementFrom(parseJson(text)); });
}

} // namespace odescope
