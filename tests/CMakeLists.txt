find_package(doctest CONFIG REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp support/*.cpp)
add_executable(prunelint_tests ${sources})
target_include_directories(prunelint_tests PRIVATE .)
prunelint_compile_by_folder(prunelint_tests)
set_source_files_properties(main.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
target_compile_definitions(prunelint_tests PRIVATE PRUNELINT_ROOT="${PROJECT_SOURCE_DIR}")
# For clang, doctest names a test by its line, which is not unique in a folder.
target_compile_definitions(prunelint_tests PRIVATE DOCTEST_COUNTER=__COUNTER__)
target_link_libraries(prunelint_tests PRIVATE prunelint_cli doctest::doctest nlohmann_json::nlohmann_json)
# The tests' own code is slow to optimise and does little.
if(NOT MSVC)
  target_compile_options(prunelint_tests PRIVATE -O0)
endif()
add_test(NAME prunelint_tests COMMAND prunelint_tests)

if(PRUNELINT_FUZZ)
  add_executable(prunelint_fuzz fuzz/fuzz.cpp fuzz/templates.cpp)
  target_link_libraries(prunelint_fuzz PRIVATE prunelint_report -fsanitize=fuzzer)
else()
  # Compiled in every build, so that it cannot rot.
  add_library(prunelint_fuzz OBJECT fuzz/fuzz.cpp fuzz/templates.cpp)
  target_link_libraries(prunelint_fuzz PRIVATE prunelint_report)
  target_link_libraries(prunelint_tests PRIVATE prunelint_fuzz)
endif()
