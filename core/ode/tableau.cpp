#include "core/ode/tableau.h"

namespace odescope {
namespace {

constexpr StageWeights dopri5Weights{35.0 / 384, 0, 500.0 / 1113, 125.0 / 192, -2187.0 / 6784, 11.0 / 84};

// The error estimate is Shampine's, as in torchdiffeq and JAX, so that step counts compare with theirs.
constexpr Tableau dopri5{
    .stages = 7,
    .order = 5,
    .adaptive = true,
    .c = {0, 1.0 / 5, 3.0 / 10, 4.0 / 5, 8.0 / 9, 1, 1},
    .a = {{{},
           {1.0 / 5},
           {3.0 / 40, 9.0 / 40},
           {44.0 / 45, -56.0 / 15, 32.0 / 9},
           {19372.0 / 6561, -25360.0 / 2187, 64448.0 / 6561, -212.0 / 729},
           {9017.0 / 3168, -355.0 / 33, 46732.0 / 5247, 49.0 / 176, -5103.0 / 18656},
           dopri5Weights}},
    .b = dopri5Weights,
    .error = {35.0 / 384 - 1951.0 / 21600, 0, 500.0 / 1113 - 22642.0 / 50085, 125.0 / 192 - 451.0 / 720,
              12231.0 / 42400 - 2187.0 / 6784, 11.0 / 84 - 649.0 / 6300, -1.0 / 60},
    .dense = {{{1, -8048581381.0 / 2820520608, 8663915743.0 / 2820520608, -12715105075.0 / 11282082432},
               {},
               {0, 131558114200.0 / 32700410799, -68118460800.0 / 10900136933, 87487479700.0 / 32700410799},
               {0, -1754552775.0 / 470086768, 14199869525.0 / 1410260304, -10690763975.0 / 1880347072},
               {0, 127303824393.0 / 49829197408, -318862633887.0 / 49829197408, 701980252875.0 / 199316789632},
               {0, -282668133.0 / 205662961, 2019193451.0 / 616988883, -1453857185.0 / 822651844},
               {0, 40617522.0 / 29380423, -110615467.0 / 29380423, 69997945.0 / 29380423}}}};

constexpr StageWeights tsit5Weights{
    0.09646076681806523, 0.01, 0.4798896504144996, 1.379008574103742, -3.290069515436081, 2.324710524099774};

constexpr Tableau tsit5{
    .stages = 7,
    .order = 5,
    .adaptive = true,
    .c = {0, 0.161, 0.327, 0.9, 0.9800255409045097, 1, 1},
    .a = {{{},
           {0.161},
           {-0.008480655492356989, 0.335480655492357},
           {2.8971530571054935, -6.359448489975075, 4.3622954328695815},
           {5.325864828439257, -11.748883564062828, 7.4955393428898365, -0.09249506636175525},
           {5.86145544294642, -12.92096931784711, 8.159367898576159, -0.071584973281401, -0.028269050394068383},
           tsit5Weights}},
    .b = tsit5Weights,
    .error = {-0.00178001105222577714, -0.0008164344596567469, 0.007880878010261995, -0.1447110071732629,
              0.5823571654525552, -0.45808210592918697, 1.0 / 66},
    .dense = {{{1, -2.763706197274826, 2.9132554618219126, -1.0530884977290216},
               {0, 0.1317, -0.2234, 0.1017},
               {0, 3.9302962368947516, -5.941033872131505, 2.490627285651253},
               {0, -12.411077166933676, 30.33818863028232, -16.548102889244902},
               {0, 37.50931341651104, -88.1789048947664, 47.37952196281928},
               {0, -27.896526289197286, 65.09189467479366, -34.87065786149661},
               {0, 1.5, -4, 2.5}}}};

constexpr Tableau bosh3{.stages = 4,
                        .order = 3,
                        .adaptive = true,
                        .c = {0, 0.5, 0.75, 1},
                        .a = {{{}, {0.5}, {0, 0.75}, {2.0 / 9, 1.0 / 3, 4.0 / 9}}},
                        .b = {2.0 / 9, 1.0 / 3, 4.0 / 9},
                        .error = {2.0 / 9 - 7.0 / 24, 1.0 / 3 - 1.0 / 4, 4.0 / 9 - 1.0 / 3, -1.0 / 8},
                        .dense = {{{1, -4.0 / 3, 5.0 / 9}, {0, 1, -2.0 / 3}, {0, 4.0 / 3, -8.0 / 9}, {0, -1, 1}}}};

constexpr Tableau euler{
    .stages = 1, .order = 1, .adaptive = false, .c = {}, .a = {}, .b = {1}, .error = {}, .dense = {{{1}}}};

constexpr Tableau midpoint{.stages = 2,
                           .order = 2,
                           .adaptive = false,
                           .c = {0, 0.5},
                           .a = {{{}, {0.5}}},
                           .b = {0, 1},
                           .error = {},
                           .dense = {{{1, -1}, {0, 1}}}};

constexpr Tableau rk4{.stages = 4,
                      .order = 4,
                      .adaptive = false,
                      .c = {0, 0.5, 0.5, 1},
                      .a = {{{}, {0.5}, {0, 0.5}, {0, 0, 1}}},
                      .b = {1.0 / 6, 1.0 / 3, 1.0 / 3, 1.0 / 6},
                      .error = {},
                      .dense = {{{1, -1.5, 2.0 / 3}, {0, 1, -2.0 / 3}, {0, 1, -2.0 / 3}, {0, -0.5, 2.0 / 3}}}};

/// Null past the last method. There is no default, so a method that is missing here does not compile.
const Tableau* find(Method method) {
    switch (method) {
    case Method::Dopri5:
        return &dopri5;
    case Method::Tsit5:
        return &tsit5;
    case Method::Bosh3:
        return &bosh3;
    case Method::Euler:
        return &euler;
    case Method::Midpoint:
        return &midpoint;
    case Method::Rk4:
        return &rk4;
    }
    return nullptr;
}

} // namespace

StageWeights Tableau::weightsAt(double theta) const {
    StageWeights weights{};
    for (int i = 0; i < stages; ++i)
        weights[i] = theta * (dense[i][0] + theta * (dense[i][1] + theta * (dense[i][2] + theta * dense[i][3])));
    return weights;
}

const Tableau& tableauOf(Method method) {
    return *find(method);
}

std::vector<Method> allMethods() {
    std::vector<Method> all;
    for (int value = 0; find(static_cast<Method>(value)); ++value)
        all.push_back(static_cast<Method>(value));
    return all;
}

} // namespace odescope
