#include "core/base/errors.h"
#include "tests/fuzz/parsers.h"

#include <QTemporaryDir>

using namespace odescope;

namespace {

const test::Parser* chosen = nullptr;

Path scratch() {
    static const QTemporaryDir folder;
    return folder.path().toStdString();
}

} // namespace

/// `fuzzer` lists the parsers. `fuzzer FOLDER [libFuzzer's options]` fuzzes the one that the folder is named after,
/// and first puts its seeds there. With a file of such a folder, it reads only that.
extern "C" int LLVMFuzzerInitialize(const int* count, char*** arguments) {
    const Path corpus = *count > 1 ? (*arguments)[1] : "";
    for (const test::Parser& parser : test::parsers()) {
        if (corpus.empty())
            fmt::print("{}\n", parser.name);
        if (corpus.filename() == parser.name || corpus.parent_path().filename() == parser.name)
            chosen = &parser;
    }
    if (!chosen)
        std::exit(corpus.empty() ? 0 : 2);
    if (corpus.filename() == chosen->name) {
        std::filesystem::create_directories(corpus);
        int index = 0;
        for (const std::string& seed : chosen->seeds(scratch()))
            writeAtomically(corpus / fmt::format("seed-{}", index++), seed);
    }
    return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const char* bytes, size_t size) {
    try {
        chosen->read({bytes, size}, scratch());
    } catch (const InputError&) {
        // A refusal is a right answer.
    }
    return 0;
}

extern "C" size_t LLVMFuzzerMutate(char* bytes, size_t size, size_t most);

extern "C" size_t LLVMFuzzerCustomMutator(char* bytes, size_t size, size_t most, unsigned seed) {
    Random random(seed);
    const std::string_view before(bytes, size);
    const std::string changed = test::withOtherValue(std::string(before), random);
    return changed == before || random.below(3) == 0 ? LLVMFuzzerMutate(bytes, size, most) : changed.copy(bytes, most);
}
