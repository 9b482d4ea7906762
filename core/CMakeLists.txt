# The numerical core needs neither Qt nor protobuf. odescope::core adds files, exports and studies to it.
function(add_core_library name)
    list(TRANSFORM ARGN APPEND /*.cpp OUTPUT_VARIABLE patterns)
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${patterns})
    add_library(odescope_${name} STATIC ${sources})
    add_library(odescope::${name} ALIAS odescope_${name})
    set_target_properties(odescope_${name} PROPERTIES EXPORT_NAME ${name})
endfunction()

add_core_library(numerics base simd ode nn config data tasks schema model train analysis run)
target_compile_features(odescope_numerics PUBLIC cxx_std_20)
target_include_directories(odescope_numerics PUBLIC
    $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}/odescope>)
target_compile_definitions(odescope_numerics PRIVATE EIGEN_FAST_MATH=0 "HWY_DISABLED_TARGETS=(HWY_SSSE3|HWY_SVE|HWY_SVE2|HWY_SVE_256|HWY_SVE2_128|HWY_RVV)")
target_link_libraries(odescope_numerics PUBLIC fmt::fmt Threads::Threads PRIVATE $<BUILD_INTERFACE:Eigen3::Eigen> hwy::hwy)
install(TARGETS odescope_numerics EXPORT odescopeNumerics ARCHIVE COMPONENT library)

add_core_library(core io export study)
target_link_libraries(odescope_core
    PUBLIC odescope::numerics
    PRIVATE $<BUILD_INTERFACE:nlohmann_json::nlohmann_json> Qt6::Core Qt6::Gui ZLIB::ZLIB ${CSV_LIBRARY} ${MUPARSER_LIBRARY} onnx_proto protobuf::libprotobuf)

file(GLOB presets CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/resources/presets/*.json)
qt_add_resources(odescope_core presets PREFIX / BASE ${PROJECT_SOURCE_DIR}/resources OUTPUT_TARGETS resource_objects
    FILES ${presets} ${PROJECT_SOURCE_DIR}/resources/module.py.in)
install(TARGETS odescope_core ${resource_objects} EXPORT odescopeTargets
    ARCHIVE COMPONENT library OBJECTS DESTINATION ${CMAKE_INSTALL_LIBDIR}/odescope COMPONENT library)
