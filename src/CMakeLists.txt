# One library a folder. Each may use only those above it.
function(prunelint_layer name folder)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  add_library(prunelint_${name} STATIC ${sources})
  target_link_libraries(prunelint_${name} PUBLIC ${ARGN})
  prunelint_compile_by_folder(prunelint_${name})
endfunction()

prunelint_layer(text text Threads::Threads)
target_include_directories(prunelint_text SYSTEM PUBLIC ${FMT_INCLUDE_DIR})
target_include_directories(prunelint_text PUBLIC .)
# It needs all of fmt, which must come before any use of it.
set_source_files_properties(text/format.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
target_include_directories(prunelint_text SYSTEM PRIVATE ${UTFCPP_INCLUDE_DIR})

prunelint_layer(data data prunelint_text)
target_link_libraries(prunelint_data PRIVATE nlohmann_json::nlohmann_json ${YAML_LIBRARY})
target_include_directories(prunelint_data SYSTEM PRIVATE ${YAML_INCLUDE_DIR})
target_compile_definitions(prunelint_data PRIVATE YAML_DECLARE_STATIC)

prunelint_layer(syntax syntax prunelint_data)
target_link_libraries(prunelint_syntax PRIVATE prunelint_grammar)
# The generated parser derives from ParserBase.
target_link_libraries(prunelint_grammar INTERFACE $<LINK_ONLY:prunelint_syntax>)

prunelint_layer(catalog catalog prunelint_syntax)
add_custom_command(
  OUTPUT tzdata.h
  COMMAND ${CMAKE_COMMAND} -DZONES=${TZDATA_DIR} -DOUTPUT=tzdata.h -P ${CMAKE_CURRENT_SOURCE_DIR}/catalog/embed_zones.cmake
  DEPENDS catalog/embed_zones.cmake ${TZDATA_DIR}/America/Los_Angeles
  COMMENT "Embedding the time zones"
  VERBATIM)
add_custom_target(prunelint_zones DEPENDS tzdata.h)
add_dependencies(prunelint_catalog prunelint_zones)
target_include_directories(prunelint_catalog SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(prunelint_catalog PRIVATE absl::time)

prunelint_layer(verify verify prunelint_catalog)
prunelint_layer(analysis analysis prunelint_catalog)
target_link_libraries(prunelint_analysis PRIVATE nlohmann_json::nlohmann_json)
prunelint_layer(edits edits prunelint_analysis prunelint_verify)
prunelint_layer(frontends frontends prunelint_edits)
target_link_libraries(prunelint_frontends PRIVATE prunelint_grammar ${QUICKJS_LIBRARY})
target_include_directories(prunelint_frontends SYSTEM PRIVATE ${QUICKJS_INCLUDE_DIR} ${CMAKE_CURRENT_BINARY_DIR})
# Our implementation of Dataform's API is JavaScript, and is built into the program.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS frontends/dataform/api.js)
file(READ frontends/dataform/api.js api)
file(CONFIGURE OUTPUT dataform_api.h CONTENT "inline constexpr const char* kDataformApi = R\"js(@api@)js\";\n" @ONLY)

# So are the macros that a fix installs in a dbt project.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS frontends/dbt/prunelint.sql)
file(READ frontends/dbt/prunelint.sql macros)
file(CONFIGURE OUTPUT dbt_macros.h CONTENT "inline constexpr const char* kDbtMacros = R\"sql(@macros@)sql\";\n" @ONLY)

prunelint_layer(history history prunelint_frontends)

prunelint_layer(lint lint prunelint_history)
target_include_directories(prunelint_lint SYSTEM PRIVATE ${TOMLPLUSPLUS_INCLUDE_DIR})

add_subdirectory(../rules rules)
prunelint_layer(check check prunelint_rules)
prunelint_layer(workspace workspace prunelint_check)
# Windows' header defines macros such as ERROR, which must not reach the other files.
set_source_files_properties(workspace/process.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

prunelint_layer(commands commands prunelint_workspace)

prunelint_layer(report report prunelint_commands)
target_link_libraries(prunelint_report PRIVATE nlohmann_json::nlohmann_json)

prunelint_layer(lsp lsp prunelint_report)
target_link_libraries(prunelint_lsp PRIVATE nlohmann_json::nlohmann_json)

add_library(prunelint_cli STATIC cli/cli.cpp cli/commands.cpp cli/exports.cpp cli/help.cpp)
prunelint_compile_by_folder(prunelint_cli)
target_link_libraries(prunelint_cli PUBLIC prunelint_lsp PRIVATE CLI11::CLI11)
target_compile_definitions(prunelint_cli PRIVATE PRUNELINT_VERSION="${PROJECT_VERSION}")

# A run spends little time in these, and optimising them less shortens a first build.
if(NOT MSVC)
  foreach(layer edits lint rules commands report lsp cli)
    target_compile_options(prunelint_${layer} PRIVATE $<$<CONFIG:Release>:-O1>)
  endforeach()
endif()

add_executable(prunelint cli/main.cpp)
target_link_libraries(prunelint PRIVATE prunelint_cli)
if(PRUNELINT_STATIC)
  # Any other static program sorts all its unwind tables at its first syntax error, which takes longer than a small check.
  include(CheckCXXSymbolExists)
  check_cxx_symbol_exists(__PIE__ cstddef PRUNELINT_COMPILES_AS_PIE)
  target_link_options(prunelint PRIVATE $<IF:$<BOOL:${PRUNELINT_COMPILES_AS_PIE}>,-static-pie,-static> -Wl,--gc-sections)
  # It takes the place of malloc, and saves a tenth of a run.
  find_library(TCMALLOC_LIBRARY libtcmalloc_minimal.a)
  if(TCMALLOC_LIBRARY)
    target_link_libraries(prunelint PRIVATE ${TCMALLOC_LIBRARY})
  endif()
endif()
if(WIN32)
  enable_language(RC)
  target_sources(prunelint PRIVATE cli/windows.rc)
endif()
install(TARGETS prunelint)
