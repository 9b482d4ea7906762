#pragma once

#include "core/base/image_shape.h"
#include "core/nn/activation.h"
#include "core/ode/solver_settings.h"

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace odescope {

/// The widths of a net's hidden layers, first to last. In a convolution they count channels.
using Widths = std::vector<int>;
using Names = std::vector<std::string>;
/// One inner vector of coordinates for each point.
using Points = std::vector<std::vector<double>>;

/// `Auto` leaves the choice to the data; a model always has one of the others. Ask taskOf() what a task does.
enum class Task { Auto, Classification, Regression, Tracking, Density, Dynamics };
enum class FieldKind { Mlp, Conv };
enum class AugmentationKind { None, Zero, InputLayer };
enum class VarianceKind { None, Concat, Galerkin, Stacked };
enum class Basis { Fourier, Chebyshev, Legendre };
enum class DepthKind { Fixed, Adaptive };
enum class OutputKind { Linear, Identity };
enum class GradientMethod { Backprop, Adjoint };
enum class OptimizerKind { Adam, AdamW, Sgd };
enum class Schedule { Constant, Cosine };
enum class ClassWeights { None, Balanced };
enum class RegressionLoss { Squared, Huber, Absolute };
enum class DensityObjective { Likelihood, FlowMatching };
enum class Coupling { Independent, Optimal };
/// The built-in datasets. All are generated from the seed, except Fashion-MNIST, which is read from disk.
/// `Equations` solves those of `data.equations`.
enum class Generator {
    None,
    Annuli,
    Moons,
    Spirals,
    Xor,
    Checkerboard,
    Blobs,
    Reflection,
    Endpoints,
    Crossing,
    Cloud,
    FashionMnist,
    Equations
};

/// The structure of a model: the keys `model.*`. An input x becomes a first state z(0). The state follows z′ = f(s, z)
/// along the depth s, from 0 to a stopping depth. A readout turns the last state into the outputs.
///
/// The state holds the position q, which is the input with its augmentation. In an equation of higher order, one block
/// of derivatives follows for each further order.
struct ModelSettings {
    /// The net f. Its activation is also that of every other net of the model.
    struct Field {
        FieldKind kind = FieldKind::Mlp;
        Widths hidden{32, 32};
        Activation activation = Activation::Tanh;
        bool operator==(const Field&) const = default;
    };
    /// How the input is lifted to a position with `dims` more entries: by zeros, or by a learned input net. With
    /// `keepInput` the input passes unchanged, and the net fills only the extra entries.
    struct Augmentation {
        AugmentationKind kind = AugmentationKind::None;
        int dims = 1;
        Widths hidden;
        bool keepInput = false;
        bool operator==(const Augmentation&) const = default;
    };
    /// The order of the equation. The velocities start at zero, or with `learnedStart` at a linear function of the
    /// input.
    struct Order {
        int degree = 1;
        int dims = 0; ///< how many leading entries of the position obey the higher order; 0 is all
        bool learnedStart = false;
        bool operator==(const Order&) const = default;
    };
    /// How the field changes along the depth: the keys `model.depth_variance.*`. `Concat` gives it the depth as an
    /// input. `Galerkin` makes its weights a sum of `terms` functions of `basis`. `Stacked` gives each of `segments`
    /// equal parts of the span its own weights.
    struct Variance {
        VarianceKind kind = VarianceKind::None;
        Basis basis = Basis::Fourier;
        int terms = 5;
        int segments = 4;
        bool operator==(const Variance&) const = default;
    };
    /// Where a sample stops: at `span`, or at `span` times a factor that a net computes from its input.
    struct Depth {
        DepthKind kind = DepthKind::Fixed;
        double span = 1;
        Widths hidden{16};
        bool operator==(const Depth&) const = default;
    };
    /// The readout: a net on the whole last state, or that state's first entries.
    struct Output {
        OutputKind kind = OutputKind::Linear;
        Widths hidden;
        bool operator==(const Output&) const = default;
    };
    /// The Gaussian that scores a density's last state. It has one mean for each class; none means zero.
    struct Base {
        Points means;
        double deviation = 1;
        bool operator==(const Base&) const = default;
    };

    int inputs = 0;   ///< 0 until the data is known. For images, this and all sizes of the state count channels.
    int outputs = 0;  ///< the number of outputs or classes; 0 until the data is known
    int forcings = 0; ///< the known signals that the field of a dynamics also gets
    Widths imageSize; ///< the height and the width, or one number for both
    Field field;
    Augmentation augmentation;
    Order order;
    Variance variance;
    bool dataControl = false; ///< the field also sees the input, or for a density the class
    Depth depth;
    Output output;
    Base base;

    /// The entries of the position q.
    int positionSize() const { return inputs + (augmentation.kind == AugmentationKind::None ? 0 : augmentation.dims); }
    /// k, the entries of q that obey the equation of higher order.
    int higherOrderSize() const { return order.dims > 0 ? order.dims : positionSize(); }
    /// The entries of the state z: the position, and k more for each order above the first.
    int stateSize() const { return positionSize() + (order.degree - 1) * higherOrderSize(); }
    bool takesImages() const { return field.kind == FieldKind::Conv; }
    ImageShape imageShape() const {
        return imageSize.empty() ? ImageShape{} : ImageShape{imageSize.front(), imageSize.back()};
    }
    /// The numbers that one input, or one entry of the state, stands for.
    int pixels() const { return takesImages() ? imageShape().pixels() : 1; }
    int segments() const { return variance.kind == VarianceKind::Stacked ? variance.segments : 1; }
    bool adaptiveDepth() const { return depth.kind == DepthKind::Adaptive; }
    /// Whether the classes of a density have densities of their own.
    bool isConditional() const { return outputs > 1 && (dataControl || !base.means.empty()); }
    bool operator==(const ModelSettings&) const = default;
};

/// The keys `training.*`. All may change while a model trains.
struct TrainingSettings {
    int steps = 600; ///< optimizer steps, and the period of the cosine schedule
    int batch = 128; ///< rows in a step; all training rows, if there are fewer
    OptimizerKind optimizer = OptimizerKind::Adam;
    double learningRate = 0.01;
    double weightDecay = 0;
    Schedule schedule = Schedule::Cosine;
    double clip = 1;    ///< the largest Euclidean norm of a gradient; 0 is off
    double kinetic = 0; ///< the weight of ∫ |f|² ds in the loss
    GradientMethod gradient = GradientMethod::Backprop;
    /// These two shape only what training descends. Every reported loss is the plain one.
    ClassWeights classWeights = ClassWeights::None;
    RegressionLoss loss = RegressionLoss::Squared;
    DensityObjective objective = DensityObjective::Likelihood;
    Coupling coupling = Coupling::Independent;
    bool operator==(const TrainingSettings&) const = default;
};

enum class HeaderRule { Auto, Present, Absent };
enum class MissingRule { Fill, Drop, Refuse };
enum class WildRule { Tame, Keep };

/// What overrules the table reader's own guesses, as the user wrote it. The defaults leave everything to the reader.
struct ReaderSettings {
    HeaderRule header = HeaderRule::Auto;
    int skip = 0; ///< lines at the top
    std::string separator;
    std::string decimal;
    std::string encoding;
    Names categorical; ///< columns whose numbers are codes
    bool operator==(const ReaderSettings&) const = default;
};

/// Which columns of a table make it series in time, and how series are made from equations.
struct SeriesSettings {
    std::string time;   ///< inferred if empty, as is the next
    std::string series; ///< the column that tells the series apart
    Names forcings;
    Names equations;
    int count = 8; ///< of generated series
    double duration = 10;
    bool irregular = false;
    bool operator==(const SeriesSettings&) const = default;
};

/// Where the rows come from and how they are prepared: the keys `data.*`. A `file` takes the place of a `generator`.
/// Read the optional members through the functions below, since their defaults depend on the source.
struct DataSettings {
    Generator generator = Generator::None;
    std::optional<int> samples;
    int classes = 2;       ///< for annuli, spirals and blobs
    bool darkOnly = false; ///< of the checkerboard
    std::optional<double> noise;
    std::string file; ///< a table, or a file or folder of images
    Names target;     ///< the columns to predict; inferred if empty
    Names inputs;     ///< the input columns; all others if empty
    ReaderSettings reader;
    MissingRule missing = MissingRule::Fill;
    WildRule wild = WildRule::Tame;
    std::optional<bool> standardize;
    double testFraction = 0.2; ///< the share that is held out, unless the data has its own test split
    Points curve;              ///< the curve to track; empty is the circle
    SeriesSettings overTime;

    int samplesOrDefault() const {
        return samples.value_or(generator == Generator::FashionMnist ? 70'000
                                : generator == Generator::Equations  ? 100
                                                                     : 1000);
    }
    double noiseOrDefault() const;
    /// Generated and drawn data is of unit size already, and pictures of it should keep its coordinates.
    bool standardizes() const {
        return standardize.value_or(!file.empty() || generator == Generator::FashionMnist ||
                                    generator == Generator::Equations);
    }
    bool operator==(const DataSettings&) const = default;
};

/// Everything that decides a run. The schema gives each member its key, range and help. Assigning to a member checks
/// nothing: Setting::set() checks one value, and requireMeaningful() their combination.
struct Experiment {
    std::string description;
    Task task = Task::Auto;
    ModelSettings model;
    SolverSettings solver;
    TrainingSettings training;
    DataSettings data;
    std::int64_t seed = 0; ///< fixes the generated data, the split, the first weights and the batches

    bool operator==(const Experiment&) const = default;
};

} // namespace odescope
