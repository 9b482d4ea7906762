file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_library(odescope_core STATIC ${sources})
add_library(odescope::core ALIAS odescope_core)
target_include_directories(odescope_core PUBLIC ${PROJECT_SOURCE_DIR})
target_compile_definitions(odescope_core PRIVATE EIGEN_FAST_MATH=0 "HWY_DISABLED_TARGETS=(HWY_SSSE3|HWY_SVE|HWY_SVE2|HWY_SVE_256|HWY_SVE2_128|HWY_RVV)")
target_link_libraries(odescope_core
    PUBLIC fmt::fmt Threads::Threads
    PRIVATE Eigen3::Eigen hwy::hwy nlohmann_json::nlohmann_json Qt6::Core Qt6::Gui ZLIB::ZLIB
        ${CSV_LIBRARY} onnx_proto protobuf::libprotobuf)

file(GLOB presets CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/resources/presets/*.json)
qt_add_resources(odescope_core presets PREFIX / BASE ${PROJECT_SOURCE_DIR}/resources FILES ${presets}
    ${PROJECT_SOURCE_DIR}/resources/module.py.in)
