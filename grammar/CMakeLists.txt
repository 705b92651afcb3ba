# The generated parsers are a library of their own: they are slow to compile and rarely change.
find_program(ANTLR_TOOL antlr4 REQUIRED)
find_library(ANTLR_LIBRARY NAMES libantlr4-runtime.a antlr4-runtime-static antlr4-runtime REQUIRED)
find_path(ANTLR_INCLUDE_DIR antlr4-runtime.h PATH_SUFFIXES antlr4-runtime REQUIRED)

# The tool is a script that calls `java`, which a conda prefix keeps beside it.
cmake_path(GET ANTLR_TOOL PARENT_PATH antlr_tool_folder)
foreach(grammar BigQuery Host Jinja)
  add_custom_command(
    OUTPUT ${grammar}.cpp ${grammar}.h
    COMMAND ${CMAKE_COMMAND} -E env "PATH=${antlr_tool_folder}:$ENV{PATH}"
            ${ANTLR_TOOL} -Dlanguage=Cpp -Werror -no-listener -package prunelint::grammar
            -Xexact-output-dir -o ${CMAKE_CURRENT_BINARY_DIR} ${CMAKE_CURRENT_SOURCE_DIR}/${grammar}.g4
    DEPENDS ${grammar}.g4
    COMMENT "Generating the ${grammar} parser"
    VERBATIM)
endforeach()
add_custom_target(prunelint_generate DEPENDS BigQuery.h Host.h Jinja.h)

add_library(prunelint_grammar STATIC BigQuery.cpp Host.cpp Jinja.cpp)
add_dependencies(prunelint_grammar prunelint_generate)
target_include_directories(prunelint_grammar PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_include_directories(prunelint_grammar SYSTEM PUBLIC ${CMAKE_CURRENT_BINARY_DIR} ${ANTLR_INCLUDE_DIR})
# Each thread predicts with its own tables, so threads never wait for one another.
target_compile_definitions(prunelint_grammar PUBLIC ANTLR4CPP_STATIC PRIVATE ANTLR4_USE_THREAD_LOCAL_CACHE=1)
target_link_libraries(prunelint_grammar PUBLIC ${ANTLR_LIBRARY})
