file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
file(GLOB pages CONFIGURE_DEPENDS */*.md)

add_custom_command(
  OUTPUT pages.h
  COMMAND ${CMAKE_COMMAND} "-DPAGES=${pages}" -DOUTPUT=pages.h -P ${CMAKE_CURRENT_SOURCE_DIR}/embed_pages.cmake
  DEPENDS ${pages} embed_pages.cmake
  COMMENT "Embedding the rule pages"
  VERBATIM)
add_custom_target(prunelint_pages DEPENDS pages.h)

add_library(prunelint_rules STATIC ${sources})
add_dependencies(prunelint_rules prunelint_pages)
prunelint_compile_by_folder(prunelint_rules)
target_include_directories(prunelint_rules PUBLIC ${PROJECT_SOURCE_DIR})
target_include_directories(prunelint_rules SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(prunelint_rules PUBLIC prunelint_lint)
