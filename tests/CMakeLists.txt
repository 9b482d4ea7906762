find_package(Qt6 REQUIRED COMPONENTS Gui Test)
set(CMAKE_AUTOMOC ON)
# Tests spend their time in the product, so their own code is built for speed of compiling.
add_compile_options($<$<CXX_COMPILER_ID:GNU,Clang>:-O1>)

add_library(test_support STATIC support/fixtures.cpp support/image_files.cpp support/reference_layer.cpp support/reference_model.cpp)
set_target_properties(test_support PROPERTIES AUTOMOC OFF)
target_link_libraries(test_support PUBLIC odescope::core Qt6::Gui Qt6::Test nlohmann_json::nlohmann_json ZLIB::ZLIB)
set_source_files_properties(support/fixtures.cpp PROPERTIES COMPILE_DEFINITIONS SOURCE_DIR="${PROJECT_SOURCE_DIR}")

# Each *_test.cpp of a folder is one Qt Test program.
function(add_tests_in folder)
    file(GLOB sources CONFIGURE_DEPENDS ${folder}/*_test.cpp)
    foreach(source ${sources})
        cmake_path(GET source STEM name)
        add_executable(${name} ${source})
        target_link_libraries(${name} PRIVATE test_support ${ARGN})
        add_test(NAME ${folder}/${name} COMMAND ${name})
        set_tests_properties(${folder}/${name} PROPERTIES
            ENVIRONMENT "QT_QPA_PLATFORM=offscreen;QTEST_FUNCTION_TIMEOUT=1500000;ODESCOPE=${PROJECT_BINARY_DIR}/odescope")
    endforeach()
endfunction()

add_tests_in(core)

# Listed here too, so that they are linted.
add_executable(rings EXCLUDE_FROM_ALL consumer/rings.cpp)
target_link_libraries(rings PRIVATE odescope::core)
add_executable(bare EXCLUDE_FROM_ALL consumer/bare/bare.cpp)
target_link_libraries(bare PRIVATE odescope::numerics)
if(NOT ODESCOPE_SANITIZE)
    set(prefix ${CMAKE_CURRENT_BINARY_DIR}/installed)
    add_test(NAME library/install COMMAND ${CMAKE_COMMAND} --install ${PROJECT_BINARY_DIR} --component library --prefix ${prefix})
    add_test(NAME library/consumer COMMAND ${CMAKE_CTEST_COMMAND} --build-and-test ${CMAKE_CURRENT_SOURCE_DIR}/consumer consumer
        --build-generator ${CMAKE_GENERATOR} --build-options -DCMAKE_PREFIX_PATH=${prefix} --test-command rings)
    add_test(NAME library/numerics COMMAND ${CMAKE_CTEST_COMMAND} --build-and-test ${CMAKE_CURRENT_SOURCE_DIR}/consumer/bare consumer-bare
        --build-generator ${CMAKE_GENERATOR} --build-options -DCMAKE_PREFIX_PATH=${prefix} --test-command bare)
    set_tests_properties(library/install PROPERTIES FIXTURES_SETUP installed)
    set_tests_properties(library/consumer library/numerics PROPERTIES FIXTURES_REQUIRED installed)
endif()

if(ODESCOPE_WINDOW)
    add_tests_in(ui odescope_ui)
    add_tests_in(app)
    add_dependencies(command_line_test odescope)
    add_library(test_parsers STATIC fuzz/parsers.cpp)
    target_link_libraries(test_parsers PUBLIC test_support odescope_ui)
    target_link_libraries(parsers_test PRIVATE test_parsers)
    # It links only under the `fuzz` preset.
    add_executable(fuzzer EXCLUDE_FROM_ALL fuzz/fuzzer.cpp)
    target_link_libraries(fuzzer PRIVATE test_parsers -fsanitize=fuzzer)
    add_executable(window_bench bench/window_bench.cpp)
    target_link_libraries(window_bench PRIVATE test_support odescope_ui)
endif()
