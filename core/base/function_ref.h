#pragma once

#include <type_traits>

namespace odescope {

template <class Signature>
class FunctionRef;

/// A borrowed callable: unlike std::function it never allocates. Use it for parameters only. The callable must outlive
/// every call, and one made by the default constructor must not be called.
template <class Result, class... Args>
class FunctionRef<Result(Args...)> {
public:
    FunctionRef() = default;
    template <class Callable, class = std::enable_if_t<!std::is_same_v<Callable, FunctionRef>>>
    FunctionRef(const Callable& callable)
        : target_(&callable), call_([](const void* target, Args... args) -> Result {
              return (*static_cast<const Callable*>(target))(args...);
          }) {}

    Result operator()(Args... args) const { return call_(target_, args...); }

private:
    const void* target_ = nullptr;
    Result (*call_)(const void*, Args...) = nullptr;
};

} // namespace odescope
