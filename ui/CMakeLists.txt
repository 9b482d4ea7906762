find_package(Qt6 REQUIRED COMPONENTS Widgets Svg PrintSupport)
find_package(QCustomPlotQt6 REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp *.h)
add_library(odescope_ui STATIC ${sources})
set_target_properties(odescope_ui PROPERTIES AUTOMOC ON)
# Nothing here is in an inner loop of training, and the lower level builds much faster.
target_compile_options(odescope_ui PRIVATE $<$<AND:$<CONFIG:Release>,$<CXX_COMPILER_ID:GNU,Clang>>:-O2>)
target_link_libraries(odescope_ui
    PUBLIC odescope::core Qt6::Widgets
    PRIVATE QCustomPlotQt6::QCustomPlotQt6 Qt6::Svg Qt6::PrintSupport nlohmann_json::nlohmann_json)

set(resources ${PROJECT_SOURCE_DIR}/resources)
file(GLOB files CONFIGURE_DEPENDS ${resources}/icons/*.svg ${resources}/lessons/*.json)
qt_add_resources(odescope_ui window PREFIX / BASE ${resources} FILES ${files} ${resources}/style.qss)
