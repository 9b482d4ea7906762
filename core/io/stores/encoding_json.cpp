#include "core/io/stores/encoding_json.h"

#include "core/config/limits.h"
#include "core/tasks/task.h"

namespace odescope {
namespace {

using Numbers = std::vector<double>;

ColumnNames namesWithoutData(const Experiment& experiment) {
    const int outputs = experiment.model.outputs;
    const bool classes =
        taskOf(experiment).predictsClass() || (taskOf(experiment).target == TargetUse::OptionalClasses && outputs > 1);
    ColumnNames names = defaultNames(experiment.model.inputs, taskOf(experiment).predictsNumbers() ? outputs : 0,
                                     classes ? outputs : 0);
    if (taskOf(experiment).runsInTime) {
        names.time = "t";
        names.series = "series";
        for (int i = 0; i < experiment.model.forcings; ++i)
            names.forcings.push_back(fmt::format("u{}", i));
    }
    return names;
}

Json toJson(const Scaling& scaling) {
    Json json{{"mean", scaling.mean}, {"scale", scaling.scale}};
    if (!scaling.fill.empty())
        json["fill"] = scaling.fill;
    if (!scaling.low.empty())
        json.update({{"low", scaling.low}, {"high", scaling.high}});
    return json;
}

Scaling scalingFrom(const Json& json) {
    return {json.at("mean"), json.at("scale"), json.value("fill", Numbers()), json.value("low", Numbers()),
            json.value("high", Numbers())};
}

bool fits(const Scaling& scaling, size_t size) {
    const auto fitsOrLacks = [size](const Numbers* values) { return values->empty() || values->size() == size; };
    return scaling.mean.size() == scaling.scale.size() &&
           std::ranges::all_of(std::array{&scaling.mean, &scaling.fill, &scaling.low}, fitsOrLacks) &&
           std::ranges::all_of(scaling.scale, [](double scale) { return scale > 0; }) &&
           std::ranges::equal(scaling.low, scaling.high, std::less_equal());
}

Json toJson(const Holdout& holdout) {
    Json json{{"seed", holdout.seed}, {"share", holdout.share}, {"bounds", holdout.bounds}};
    if (!holdout.cuts.empty())
        json["cuts"] = holdout.cuts;
    if (const Holdout::Witness& witness = holdout.witness; witness != Holdout::Witness())
        json["witness"] = {{"means", witness.means},
                           {"decimals", witness.decimals},
                           {"names", witness.names},
                           {"series", witness.series},
                           {"copies", witness.copies}};
    if (const std::optional<Holdout::ByPlace>& places = holdout.byPlace)
        json["by_place"] = {{"share", places->share}, {"rows", places->rows}, {"digest", places->digest}};
    return json;
}

Holdout holdoutFrom(const Json& json) {
    const auto shareIn = [](const Json& owner) {
        const double share = owner.at("share");
        if (share < 0 || share > 1)
            throw InputError("The stored split holds out a share of {}.", share);
        return share;
    };
    Holdout holdout{wholeNumber(json.at("seed"), 0, 1LL << 53), shareIn(json), json.at("bounds")};
    for (const Json& cut : json.value("cuts", Json::array()))
        holdout.cuts[cut.at(0).get_ref<const Json::number_unsigned_t&>()] = cut.at(1);
    if (json.contains("witness")) {
        const Json& witness = json["witness"];
        const auto countIn = [](const Json& value) { return static_cast<int>(wholeNumber(value, 0, limits::rows)); };
        holdout.witness = {witness.at("means"), witness.at("decimals"),
                           witness.at("names").get_ref<const Json::number_unsigned_t&>(), countIn(witness.at("series")),
                           countIn(witness.at("copies"))};
    }
    if (json.contains("by_place")) {
        const Json& places = json["by_place"];
        holdout.byPlace = {shareIn(places), static_cast<int>(wholeNumber(places.at("rows"), 0, limits::rows)),
                           places.at("digest").get_ref<const Json::number_unsigned_t&>()};
    }
    return holdout;
}

} // namespace

Json toJson(const ColumnNames& names) {
    Json json{{"inputs", names.inputs}, {"targets", names.targets}, {"classes", names.classes}};
    if (!names.time.empty())
        json.update(
            {{"time", names.time}, {"series", names.series}, {"forcings", names.forcings}, {"dates", names.dates}});
    return json;
}

ColumnNames namesFrom(const Json& json) {
    return {json.at("inputs"),         json.at("targets"),       json.at("classes"),
            json.value("time", ""),    json.value("series", ""), json.value("forcings", Names()),
            json.value("dates", false)};
}

Json toJson(const Encoding& encoding) {
    Json json{{"names", toJson(encoding.names)},
              {"inputs", toJson(encoding.inputs)},
              {"targets", toJson(encoding.targets)},
              {"holdout", toJson(encoding.holdout)}};
    if (!encoding.classShares.empty())
        json["class_shares"] = encoding.classShares;
    if (!encoding.names.time.empty())
        json.update({{"forcings", toJson(encoding.forcings)}, {"time", toJson(encoding.time)}});
    return json;
}

Encoding encodingFrom(const Json& json, const Experiment& experiment) {
    Encoding encoding{namesFrom(json.at("names")), scalingFrom(json.at("inputs")), scalingFrom(json.at("targets")),
                      json.contains("holdout") ? holdoutFrom(json["holdout"]) : plainEncoding(experiment).holdout};
    encoding.classShares = json.value("class_shares", Numbers());
    if (json.contains("time")) {
        encoding.forcings = scalingFrom(json.at("forcings"));
        encoding.time = scalingFrom(json["time"]);
    }
    requireFit(encoding, experiment);
    if (Scaling& inputs = encoding.inputs;
        inputs.fill.empty() && !experiment.model.takesImages() && encoding.names.time.empty())
        inputs.fill = inputs.mean;
    return encoding;
}

Encoding plainEncoding(const Experiment& experiment) {
    return {namesWithoutData(experiment),
            {},
            {},
            taskOf(experiment).runsInTime ? Holdout{experiment.seed, experiment.data.testFraction}
                                          : Holdout::ofPlaces(experiment)};
}

void requireFit(const Encoding& encoding, const Experiment& experiment) {
    const ColumnNames& names = encoding.names;
    const ColumnNames needed = namesWithoutData(experiment);
    const bool answersFit =
        needed.targets.empty()
            ? names.classes.size() <= names.targets.size() && names.classes.size() <= 1
            : names.targets.size() == needed.targets.size() && names.classes.size() == needed.classes.size();
    const bool seriesFit = names.time.empty() == needed.time.empty() &&
                           names.forcings.size() == needed.forcings.size() &&
                           fits(encoding.forcings, names.forcings.size()) && fits(encoding.time, 1);
    if (names.inputs.size() != needed.inputs.size() || !seriesFit ||
        encoding.classShares.size() > names.classes.size() || !answersFit ||
        !fits(encoding.inputs, names.inputs.size()) ||
        !fits(encoding.targets, taskOf(experiment).predictsNumbers() ? names.targets.size() : 0))
        throw InputError("The stored column names or scales do not fit the model's inputs and outputs.");
}

} // namespace odescope
