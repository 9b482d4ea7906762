#include "core/train/flow_matching.h"

#include "core/base/thread_pool.h"
#include "core/model/field.h"
#include "core/simd/row_kernels.h"
#include "core/train/pairing.h"

namespace odescope {
namespace {

/// The tiles are dealt into chunks by their number alone, so that the number of threads changes no bit. A chunk's tiles
/// share the sums across lanes for their gradient.
constexpr int tilesPerChunk = 4;
constexpr int mostChunks = 16;

class FlowMatching : public Objective {
public:
    explicit FlowMatching(ThreadPool& pool) : pool_(pool) {}

    Descent descentOn(const Model& model, const TrainingData& data, std::span<const int> rows, int step,
                      const std::stop_token& stop) override {
        if (!architecture_ || architecture_->settings != model.experiment.model)
            architecture_.emplace(model.experiment, true);
        Random random(model.experiment.seed, Stream::Pairs, step);
        pairing_.draw(model, data.samples, rows, model.experiment.training.batch, random);
        const std::uint64_t depthSeed = random.next();

        const int chunks = std::min(mostChunks, (pairing_.parts() + tilesPerChunk - 1) / tilesPerChunk);
        while (count(chunks_) < chunks)
            chunks_.push_back(std::make_unique<Chunk>());
        pool_.run(chunks, [&](int index, int /*worker*/) {
            descend(*chunks_[index], model, pairing_.parts() * index / chunks, pairing_.parts() * (index + 1) / chunks,
                    depthSeed, stop);
        });
        Chunk& sum = *chunks_[0];
        for (int index = 1; index < chunks; ++index) {
            kernels::addScaled(sum.gradient.data(), 1, chunks_[index]->gradient.data(), count(sum.gradient));
            sum.loss += chunks_[index]->loss;
        }
        Report report{{.loss = sum.loss}, {}};
        if (stop.stop_requested() || !std::isfinite(sum.loss))
            report.failure = stop.stop_requested() ? SolveStatus::Cancelled : SolveStatus::NotFinite;
        return {report, sum.gradient};
    }

private:
    struct Chunk {
        std::vector<float> gradient;
        double loss = 0;
        NetScratch scratch;
        Field field;
        Rows frames;
        Rows deltas;
    };

    /// Writes the field's input for one part into `frame`, and the velocity that it should give into `wanted`. Stacked
    /// weights are the same across a tile, so its depths lie in one segment.
    Place load(int part, Random random, Lanes* frame, Lanes* wanted) const {
        const ModelSettings& model = architecture_->settings;
        Place place{random.below(model.segments())};
        zeroRows(frame, architecture_->field.net->inputRows());
        zeroRows(wanted, model.inputs);
        for (int pair = pairing_.firstOf(part), l = 0; pair < pairing_.firstOf(part + 1); ++pair, ++l) {
            const auto u = static_cast<float>((place.segment + random.uniform()) / model.segments());
            const std::span<const float> x = pairing_.data(pair);
            const std::span<const float> noise = pairing_.noise(pair);
            for (int d = 0; d < model.inputs; ++d) {
                frame[d][l] = x[d] + u * (noise[d] - x[d]);
                wanted[d][l] = (noise[d] - x[d]) / static_cast<float>(model.depth.span);
            }
            if (model.dataControl)
                frame[model.inputs + pairing_.label(pair)][l] = 1;
            place.depth[l] = u * static_cast<float>(model.depth.span);
        }
        if (model.variance.kind == VarianceKind::Concat)
            frame[model.inputs + architecture_->controlSize] = place.depth;
        return place;
    }

    void descend(Chunk& chunk, const Model& model, int firstPart, int endPart, std::uint64_t depthSeed,
                 const std::stop_token& stop) {
        chunk.gradient.assign(model.weights.size(), 0);
        chunk.loss = 0;
        // Without tangents, the working weights are the parameters.
        const Binding binding{&model.experiment, &*architecture_, model.weights.data(), chunk.gradient.data(),
                              &chunk.scratch};
        Field& field = chunk.field;
        field.bind(binding, false);
        const Net& net = field.net();
        const int entries = net.outputRows();
        const float share = 1 / (static_cast<float>(model.experiment.training.batch) * static_cast<float>(entries));
        atLeast(chunk.frames, tilesPerChunk * field.frameRows());
        atLeast(chunk.deltas, tilesPerChunk * net.deltaRows());

        std::array<Pass, tilesPerChunk> passes{};
        size_t waiting = 0;
        for (int part = firstPart; part < endPart && !stop.stop_requested(); ++part) {
            Lanes* const frame = chunk.frames.data() + waiting * field.frameRows();
            Lanes* const deltas = chunk.deltas.data() + waiting * net.deltaRows();
            Lanes* const bar = deltas + net.outputDeltaOffset();
            pairing_.finish(part);
            const Place place = load(part, Random(depthSeed, Stream::Pairs, part), frame, bar);
            field.forward(place, frame);
            for (int d = 0; d < entries; ++d)
                for (int l = 0; l < pairing_.firstOf(part + 1) - pairing_.firstOf(part); ++l) {
                    const float miss = frame[net.outputOffset() + d][l] - bar[d][l];
                    chunk.loss += share * miss * miss;
                    bar[d][l] = 2 * share * miss;
                }
            field.reverse(place.segment, frame, deltas);
            passes[waiting++] = {frame, deltas};
            if (waiting == passes.size() || part + 1 == endPart || architecture_->settings.segments() > 1)
                field.addGradient(place.segment, {passes.data(), std::exchange(waiting, 0)});
        }
    }

    ThreadPool& pool_;
    std::optional<Architecture> architecture_;
    Pairing pairing_;
    std::vector<std::unique_ptr<Chunk>> chunks_;
};

} // namespace

std::unique_ptr<Objective> flowMatchingObjective(ThreadPool& pool) {
    return std::make_unique<FlowMatching>(pool);
}

} // namespace odescope
