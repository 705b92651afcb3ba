cmake_minimum_required(VERSION 3.22)
project(prunelint VERSION 0.1.0 LANGUAGES CXX)

option(PRUNELINT_TESTS "Build the tests" ON)
option(PRUNELINT_UNITY "Compile each folder as one unit" ON)
option(PRUNELINT_STATIC "Link the program statically" OFF)
option(PRUNELINT_WERROR "Treat compiler warnings as errors" OFF)
option(PRUNELINT_SANITIZE "Build with the address and undefined behaviour sanitizers" OFF)
option(PRUNELINT_FUZZ "Build the libFuzzer target (needs clang and PRUNELINT_SANITIZE)" OFF)

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

find_package(Threads REQUIRED)
find_package(CLI11 CONFIG REQUIRED)
find_package(nlohmann_json CONFIG REQUIRED)
find_path(FMT_INCLUDE_DIR fmt/base.h REQUIRED)
find_path(TOMLPLUSPLUS_INCLUDE_DIR toml++/toml.h REQUIRED)
find_path(UTFCPP_INCLUDE_DIR utf8.h PATH_SUFFIXES utf8cpp REQUIRED)
find_path(YAML_INCLUDE_DIR yaml-cpp/parser.h REQUIRED)
find_library(YAML_LIBRARY NAMES libyaml-cpp.a yaml-cpp REQUIRED)
find_path(QUICKJS_INCLUDE_DIR quickjs.h PATH_SUFFIXES quickjs REQUIRED)
find_library(QUICKJS_LIBRARY NAMES libquickjs.a quickjs PATH_SUFFIXES quickjs REQUIRED)

if(PRUNELINT_SANITIZE)
  add_compile_options(-fsanitize=address,undefined -fno-sanitize=vptr -fno-sanitize-recover=all -D_GLIBCXX_ASSERTIONS)
  add_link_options(-fsanitize=address,undefined)
endif()
if(PRUNELINT_FUZZ)
  add_compile_options(-fsanitize=fuzzer-no-link)
endif()

add_subdirectory(grammar)

if(NOT MSVC)
  add_compile_options(-Wall -Wextra -Wpedantic -Wno-missing-field-initializers $<$<BOOL:${PRUNELINT_WERROR}>:-Werror>)
endif()

# Compiles each folder of a target as one unit. Most of a file's compile time goes to the standard library's
# templates, which are then instantiated once.
function(prunelint_compile_by_folder target)
  set_target_properties(${target} PROPERTIES
    UNITY_BUILD ${PRUNELINT_UNITY} UNITY_BUILD_MODE GROUP UNITY_BUILD_RELOCATABLE ON)
  get_target_property(sources ${target} SOURCES)
  foreach(source ${sources})
    cmake_path(GET source PARENT_PATH folder)
    cmake_path(GET folder FILENAME folder)
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${folder})
  endforeach()
endfunction()

add_subdirectory(src)

if(PRUNELINT_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
