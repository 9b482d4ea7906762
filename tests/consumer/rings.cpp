#include <core/base/thread_pool.h>
#include <core/export/model_export.h>
#include <core/io/source.h>
#include <core/run/training_job.h>

#include <cstdio>

int main() {
    using namespace odescope;
    const Source source = openSource("annuli-zero", {"training.steps=300"});
    const Dataset data = loadData(source).dataset;
    ThreadPool pool;
    const TrainingResult result = trainToEnd(startingModel(source, data), data, pool);
    exportModel("rings.onnx", result.model);
    std::printf("accuracy %.3f at NFE %.0f\n", result.test.accuracy, result.nfe);
    return result.test.accuracy > 0.99 ? 0 : 1;
}
