#include "tests/support/fixtures.h"

#include "core/config/limits.h"
#include "core/io/source.h"
#include "core/io/stores/experiment_file.h"

namespace odescope::test {

Path sourcePath(std::string_view relative) {
    return Path(SOURCE_DIR) / relative;
}

std::string contentOf(const Path& path) {
    return readBytes(path, limits::fileBytes);
}

Experiment experimentWith(const Names& assignments, Experiment base) {
    for (const std::string& assignment : assignments)
        applyAssignment(base, assignment);
    return base;
}

Problem presetProblem(const std::string& name, const Names& assignments) {
    const Source source = openSource(name, assignments);
    const Dataset dataset = loadData(source).dataset;
    return {startingModel(source, dataset), dataset};
}

Problem referenceCase(const std::string& name, const Names& assignments) {
    const Path folder = sourcePath("tests/cases") / name;
    const Model model = *openSource((folder / "model.safetensors").string(), assignments).model;
    return {model, readDataFor(folder / "data.csv", model, Answers::Needed).dataset};
}

Names referenceCaseNames() {
    Names names;
    for (const auto& entry : std::filesystem::directory_iterator(sourcePath("tests/cases")))
        if (entry.is_directory())
            names.push_back(entry.path().filename().string());
    std::ranges::sort(names);
    return names;
}

} // namespace odescope::test
