#include "core/base/thread_pool.h"
#include "core/train/trainer.h"
#include "tests/support/fixtures.h"

#include <atomic>
#include <cstdlib>

namespace {

std::atomic<size_t> allocatedBytes = 0;

} // namespace

// The replacements are the only way to see every allocation; they pair malloc with free.
// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
[[gnu::noinline]] void* operator new(size_t size, std::align_val_t alignment) {
    allocatedBytes += size;
    const auto unit = static_cast<size_t>(alignment);
    return std::aligned_alloc(unit, (size / unit + 1) * unit);
}
[[gnu::noinline]] void* operator new(size_t size) {
    return operator new (size, std::align_val_t{alignof(std::max_align_t)});
}
[[gnu::noinline]] void operator delete(void* memory) noexcept {
    std::free(memory);
}
[[gnu::noinline]] void operator delete(void* memory, size_t /*size*/) noexcept {
    std::free(memory);
}
[[gnu::noinline]] void operator delete(void* memory, std::align_val_t /*alignment*/) noexcept {
    std::free(memory);
}
[[gnu::noinline]] void operator delete(void* memory, size_t /*size*/, std::align_val_t /*alignment*/) noexcept {
    std::free(memory);
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)

using namespace odescope;

namespace {

/// The bytes that one training step allocates, after `warmUp` others.
size_t bytesOfStep(const Names& assignments, int warmUp) {
    const test::Problem problem = test::presetProblem("annuli-zero", assignments);
    ThreadPool pool(1);
    Trainer trainer(problem.model, std::make_shared<TrainingData>(problem.model, problem.dataset), pool);
    for (int i = 0; i < warmUp; ++i)
        trainer.step();
    const size_t before = allocatedBytes;
    trainer.step();
    return allocatedBytes - before;
}

} // namespace

class AllocationTest : public QObject {
    Q_OBJECT

private slots:
    void aWarmStepAllocatesNothing() {
        for (const std::string variant : {"solver.method=rk4", "solver.control=batch", "training.gradient=adjoint",
                                          "model.depth_variance.kind=galerkin", "model.depth.kind=adaptive"}) {
            QVERIFY(bytesOfStep({variant}, 0) > 0);
            QCOMPARE(bytesOfStep({variant, "training.batch=2000", "training.learning_rate=0"}, 2), 0);
        }
    }

    void theAdjointsMemoryDoesNotGrowWithTheSteps() {
        const auto bytes = [](const std::string& gradient, int steps) {
            return bytesOfStep({"solver.method=euler", "training.batch=8", "training.gradient=" + gradient,
                                fmt::format("solver.steps={}", steps)},
                               0);
        };
        QCOMPARE(bytes("adjoint", 10'000), bytes("adjoint", 100));
        QVERIFY(bytes("backprop", 1000) > 5 * bytes("backprop", 100));
    }
};

QTEST_APPLESS_MAIN(AllocationTest)
#include "allocation_test.moc"
