#include "ui/controls/equation.h"

#include "core/tasks/task.h"
#include "ui/controls/typeset.h"

namespace odescope {

QColor strategyColour(std::string_view key, const Theme& theme) {
    constexpr std::array<std::pair<std::string_view, int>, 5> classes{{{"model.augmentation", 2},
                                                                       {"model.order", 7},
                                                                       {"model.depth_variance", 5},
                                                                       {"model.data_control", 3},
                                                                       {"model.depth.", 8}}};
    for (const auto& [prefix, index] : classes)
        if (key.starts_with(prefix))
            return mixed(theme.classColour(index), theme.ink(), theme.dark ? 0.25 : 0.12);
    return theme.accent();
}

QStringList equationLines(const Experiment& experiment, const Theme& theme, int pixelSize) {
    const ModelSettings& model = experiment.model;
    const auto plain = [&](const QString& formula) { return typesetFormula(formula, pixelSize); };
    const auto part = [&](std::string_view key, const QString& formula) {
        return QStringLiteral("<span style='color:%1'>%2</span>")
            .arg(strategyColour(key, theme).name(), plain(formula));
    };
    const bool higher = model.order.degree > 1;
    const bool density = taskOf(experiment).hasBase;
    const QString position = higher ? "q" : "z";

    const QString primes = model.order.degree <= 3 ? QString(model.order.degree, u'\'')
                                                   : QStringLiteral("^{(%1)}").arg(model.order.degree);
    QString flow = (higher ? part("model.order", "q" + primes) : plain("z'")) + plain("=\\,f");
    const bool variesWeights =
        model.variance.kind == VarianceKind::Galerkin || model.variance.kind == VarianceKind::Stacked;
    flow += (variesWeights ? part("model.depth_variance", "_{\\theta(s)}") : plain("_\\theta")) + plain("(");
    if (model.variance.kind == VarianceKind::Concat)
        flow += part("model.depth_variance", "s") + plain(",");
    if (model.dataControl)
        flow += part("model.data_control", density ? "c" : "x") + plain(",");
    if (model.forcings > 0)
        flow += plain("u(s),");
    flow += (higher ? plain("q,") + part("model.order", model.order.degree > 2 ? "q',\\dots" : "q'") : plain("z")) +
            plain(")");
    if (variesWeights && !(higher && model.dataControl))
        flow += plain(",\\,") + part("model.depth_variance", model.variance.kind == VarianceKind::Galerkin
                                                                 ? "\\theta=\\Sigma\\,\\alpha_j\\psi_j(s)"
                                                                 : "\\theta=\\theta_{k(s)}");

    const ModelSettings::Augmentation& lift = model.augmentation;
    QString start = plain(position + "(0)=");
    if (lift.kind == AugmentationKind::None || (lift.kind == AugmentationKind::Zero && lift.dims == 0))
        start += plain("x");
    else if (lift.kind == AugmentationKind::Zero)
        start += part("model.augmentation", "[x,0]");
    else
        start += part("model.augmentation", lift.keepInput ? "[x,h_x(x)]" : "h_x(x)");
    if (higher)
        start += plain(",\\,") + part("model.order", QString(model.order.degree > 2 ? "q',\\dots" : "q'(0)") +
                                                         (model.order.learnedStart ? "=h_p(x)" : "=0"));

    const QString depth = taskOf(experiment).followsCurve || taskOf(experiment).runsInTime ? plain("s")
                          : model.adaptiveDepth() ? part("model.depth.", "S(x)")
                                                  : plain(QString::number(model.depth.span, 'g', 3));
    const QString last = plain("z(") + depth + plain(")");
    QString end = model.output.kind == OutputKind::Identity ? last : plain("h_y(") + last + plain(")");
    if (density)
        end = plain("\\log p(x)=\\log N(") + last + plain(")+\\,\\int\\text{tr}\\,\\partial f/\\partial z");
    else if (taskOf(experiment).runsInTime)
        end += plain("\\approx x(s)");
    else
        end = taskOf(experiment).followsCurve ? end + plain("\\approx\\beta(s)") : plain("ŷ=") + end;
    if (higher)
        end += plain(",\\,z=") + part("model.order", model.order.degree > 2 ? "[q,q',\\dots]" : "[q,q']");
    return {start, flow, end};
}

} // namespace odescope
