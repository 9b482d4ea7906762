#pragma once

#include "core/analysis/field_sampler.h"
#include "core/analysis/paths.h"
#include "core/train/batch_solver.h"

#include <map>

namespace odescope {

/// Thrown by an analysis that was asked to stop.
struct AnalysisCancelled {};

/// One input to follow through all views, in the user's units; or the bytes of an image.
struct Probe {
    std::vector<double> input;
    int label = 0;
    bool operator==(const Probe&) const = default;
};

/// The solves that the pictures of one model on one dataset share. Each is made when first asked for.
class Survey {
public:
    /// An `earlier` survey of the same data lends its choice of rows, which takes a pass over all of them.
    Survey(std::shared_ptr<const Model> model, std::shared_ptr<const Dataset> dataset, BatchSolver& solver,
           const Survey* earlier = nullptr);

    bool isOf(const Model* model, const Dataset* dataset) const {
        return model_.get() == model && dataset_.get() == dataset;
    }
    void setStop(std::stop_token stop) { stop_ = std::move(stop); }

    const Model& model() const { return *model_; }
    const ModelSettings& settings() const { return model_->experiment.model; }
    Task task() const { return model_->experiment.task; }
    const Dataset& dataset() const { return *dataset_; }
    FieldSampler& field() { return field_; }

    /// As many rows as a picture can hold. The choice is stable while rows are added, and includes the newest.
    const Samples& shown() const { return shown_; }
    const std::vector<bool>& heldOut() const { return heldOut_; }
    const Outcome& shownOutcome();
    /// A smaller choice of rows, followed along the depth.
    const Paths& paths();
    /// Lines of a square grid over the first inputs, each `gridPoints` rows long.
    const Paths& grid();
    static constexpr int gridPoints = 33;
    const Paths& probe(const std::optional<Probe>& probe);
    /// The same for an image, with all pixels of its states.
    const Paths& wholeProbe(const std::optional<Probe>& probe);
    /// How many rows of each class (down) were taken for each class (across). It counts up to `most` held-out rows, or
    /// training rows if none are held out.
    const Grid<int>& confusion(int most);
    bool holdsRowsOut() const { return holdsRowsOut_; }
    /// The depth that pictures reach: the span, the deepest stop, or for tracking three spans.
    double extent();
    /// The axes of a state with more than three entries; they fit the whole flow, and not one depth.
    /// For images they are those in which the classes lie farthest apart at the end.
    const std::vector<Axis>& principalStateAxes();

    /// Solves any samples, with the model's own solver or another. The outcome lasts until the next solve.
    const Outcome& solve(const Samples& samples, Request request = {}, const SolverSettings* solver = nullptr);
    /// `wanted` solves if they are as cheap as those of a usual toy model, and fewer if they are dearer.
    int affordable(int wanted);
    /// Draws from a density by solving backwards from its base.
    Samples drawSamples(int rows);

private:
    void chooseRows();
    std::vector<double> depthsUpTo(double reach) const;
    Paths follow(Samples samples, bool stepRecords = false);
    Dataset rowOf(const std::optional<Probe>& probe) const;

    std::shared_ptr<const Model> model_;
    std::shared_ptr<const Dataset> dataset_;
    BatchSolver& solver_;
    FieldSampler field_;
    std::stop_token stop_;
    Samples shown_;
    std::vector<bool> heldOut_;
    std::vector<int> shownRows_;
    std::vector<int> pathRows_;
    std::vector<int> scoredRows_;
    bool holdsRowsOut_ = false;
    std::map<int, Grid<int>> confusions_;
    std::optional<double> usualNfe_;
    std::optional<Outcome> shownOutcome_;
    std::optional<Paths> paths_;
    std::optional<Paths> grid_;
    std::optional<Paths> probePaths_;
    std::optional<Paths> pooledProbe_;
    std::optional<Probe> probed_;
    std::vector<Axis> stateAxes_;
};

} // namespace odescope
