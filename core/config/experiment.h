#pragma once

#include "core/base/image_shape.h"
#include "core/nn/activation.h"
#include "core/ode/solver_settings.h"

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace odescope {

using Widths = std::vector<int>;
using Names = std::vector<std::string>;
using Points = std::vector<std::vector<double>>;

/// `Auto` leaves the choice to the data; a model always has one of the others. Ask taskOf() what a task does.
enum class Task { Auto, Classification, Regression, Tracking, Density };
enum class FieldKind { Mlp, Conv };
enum class AugmentationKind { None, Zero, InputLayer };
enum class VarianceKind { None, Concat, Galerkin, Stacked };
enum class Basis { Fourier, Chebyshev, Legendre };
enum class DepthKind { Fixed, Adaptive };
enum class OutputKind { Linear, Identity };
enum class GradientMethod { Backprop, Adjoint };
enum class OptimizerKind { Adam, AdamW, Sgd };
enum class Schedule { Constant, Cosine };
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
    FashionMnist
};

struct ModelSettings {
    struct Field {
        FieldKind kind = FieldKind::Mlp;
        Widths hidden{32, 32};
        Activation activation = Activation::Tanh;
        bool operator==(const Field&) const = default;
    };
    struct Augmentation {
        AugmentationKind kind = AugmentationKind::None;
        int dims = 1;
        Widths hidden;
        bool keepInput = false;
        bool operator==(const Augmentation&) const = default;
    };
    struct Order {
        int degree = 1;
        int dims = 0; ///< 0 is all
        bool learnedStart = false;
        bool operator==(const Order&) const = default;
    };
    struct Variance {
        VarianceKind kind = VarianceKind::None;
        Basis basis = Basis::Fourier;
        int terms = 5;
        int segments = 4;
        bool operator==(const Variance&) const = default;
    };
    struct Depth {
        DepthKind kind = DepthKind::Fixed;
        double span = 1;
        Widths hidden{16};
        bool operator==(const Depth&) const = default;
    };
    struct Output {
        OutputKind kind = OutputKind::Linear;
        Widths hidden;
        bool operator==(const Output&) const = default;
    };
    struct Base {
        Points means;
        double deviation = 1;
        bool operator==(const Base&) const = default;
    };

    int inputs = 0; ///< 0 until the data is known. For images, this and all sizes of the state count channels.
    int outputs = 0;
    Widths imageSize; ///< the height and the width, or one number for both
    Field field;
    Augmentation augmentation;
    Order order;
    Variance variance;
    bool dataControl = false;
    Depth depth;
    Output output;
    Base base;

    /// n_q
    int positionSize() const { return inputs + (augmentation.kind == AugmentationKind::None ? 0 : augmentation.dims); }
    /// k, the entries of q that obey the equation of higher order.
    int higherOrderSize() const { return order.dims > 0 ? order.dims : positionSize(); }
    /// n_z
    int stateSize() const { return positionSize() + (order.degree - 1) * higherOrderSize(); }
    bool takesImages() const { return field.kind == FieldKind::Conv; }
    ImageShape imageShape() const {
        return imageSize.empty() ? ImageShape{} : ImageShape{imageSize.front(), imageSize.back()};
    }
    /// The numbers that one input, or one entry of the state, stands for.
    int pixels() const { return takesImages() ? imageShape().pixels() : 1; }
    int segments() const { return variance.kind == VarianceKind::Stacked ? variance.segments : 1; }
    bool adaptiveDepth() const { return depth.kind == DepthKind::Adaptive; }
    bool operator==(const ModelSettings&) const = default;
};

struct TrainingSettings {
    int steps = 600;
    int batch = 128;
    OptimizerKind optimizer = OptimizerKind::Adam;
    double learningRate = 0.01;
    double weightDecay = 0;
    Schedule schedule = Schedule::Cosine;
    double clip = 1;
    double kinetic = 0;
    GradientMethod gradient = GradientMethod::Backprop;
    bool operator==(const TrainingSettings&) const = default;
};

struct DataSettings {
    Generator generator = Generator::None;
    std::optional<int> samples;
    int classes = 2;
    std::optional<double> noise;
    std::string file;
    Names target;
    Names inputs;
    std::optional<bool> standardize;
    double testFraction = 0.2;
    Points curve; ///< empty is the circle

    int samplesOrDefault() const { return samples.value_or(generator == Generator::FashionMnist ? 70'000 : 1000); }
    double noiseOrDefault() const;
    /// Generated and drawn data is of unit size already, and pictures of it should keep its coordinates.
    bool standardizes() const { return standardize.value_or(!file.empty() || generator == Generator::FashionMnist); }
    bool operator==(const DataSettings&) const = default;
};

/// Everything that decides a run. The schema gives each member its key, range and help.
struct Experiment {
    std::string description;
    Task task = Task::Auto;
    ModelSettings model;
    SolverSettings solver;
    TrainingSettings training;
    DataSettings data;
    std::int64_t seed = 0;

    bool operator==(const Experiment&) const = default;
};

} // namespace odescope
