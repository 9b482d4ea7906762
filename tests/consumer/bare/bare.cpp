#include <core/base/thread_pool.h>
#include <core/data/generators.h>
#include <core/run/training_job.h>
#include <core/schema/strategies.h>

#include <cstdio>

int main() {
    using namespace odescope;
    const Experiment experiment = withStrategy({.data = {.generator = Generator::Annuli}}, "zero");
    const Dataset data = generate(experiment.data, experiment.seed);
    ThreadPool pool;
    const TrainingResult result = trainToEnd(createModel(experiment, data), data, pool);
    std::printf("accuracy %.3f\n", result.test.accuracy);
    return result.test.accuracy > 0.99 ? 0 : 1;
}
