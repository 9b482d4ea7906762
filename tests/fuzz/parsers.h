#pragma once

#include "core/base/random.h"
#include "core/config/experiment.h"
#include "core/io/common/files.h"

#include <functional>

namespace odescope::test {

/// One of the product's readers, with valid inputs to start from. Any failure but an InputError is a fault.
struct Parser {
    std::string_view name;
    /// Reads the bytes, and uses what they describe. `folder` is for readers that need a file.
    std::function<void(std::string_view bytes, const Path& folder)> read;
    std::function<Names(const Path& folder)> seeds;
};

const std::vector<Parser>& parsers();

/// Puts an extreme in the place of one number, or another choice in the place of one, so that the syntax stays whole.
std::string withOtherValue(std::string text, Random& random);

} // namespace odescope::test
