#pragma once

#include "core/base/errors.h"
#include "core/io/common/files.h"
#include "core/model/model.h"

#include <QTest>

#include <cmath>

#define VERIFY_NEAR(actual, expected, tolerance)                                                                       \
    do {                                                                                                               \
        const double got = (actual);                                                                                   \
        const double wanted = (expected);                                                                              \
        QVERIFY2(std::abs(got - wanted) <= (tolerance),                                                                \
                 fmt::format("{} is {}, not {}", #actual, got, wanted).c_str());                                       \
    } while (false)

#define VERIFY_BELOW(actual, bound)                                                                                    \
    do {                                                                                                               \
        const double got = (actual);                                                                                   \
        QVERIFY2(got <= (bound), fmt::format("{} is {}, above {}", #actual, got, (bound)).c_str());                    \
    } while (false)

#define VERIFY_CONTAINS(text, part)                                                                                    \
    do {                                                                                                               \
        const std::string& searched = (text);                                                                          \
        QVERIFY2(searched.find(part) != std::string::npos,                                                             \
                 fmt::format("\"{}\" lacks \"{}\"", searched, (part)).c_str());                                        \
    } while (false)

#define VERIFY_REFUSED(statement, cause) VERIFY_CONTAINS(::odescope::test::refusalOf([&] { statement; }), cause)

namespace odescope::test {

Path sourcePath(std::string_view relative);
std::string contentOf(const Path& path);

/// `base` with the given KEY=VALUE assignments.
Experiment experimentWith(const Names& assignments, Experiment base = {});

struct Problem {
    Model model;
    Dataset dataset;
    Samples samples() const { return model.encoding.encode(dataset); }
};

/// An untrained preset with its data.
Problem presetProblem(const std::string& name, const Names& assignments = {});
/// A folder of tests/cases.
Problem referenceCase(const std::string& name, const Names& assignments = {});
Names referenceCaseNames();

/// The message of the InputError that the action throws.
template <class Action>
std::string refusalOf(const Action& action) {
    try {
        action();
    } catch (const InputError& error) {
        return error.what();
    }
    return "(nothing was refused)";
}

} // namespace odescope::test
