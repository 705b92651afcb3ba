# Writes the rule pages in PAGES into the header OUTPUT, for `prunelint rule`.
set(entries "")
foreach(page IN LISTS PAGES)
  cmake_path(GET page STEM name)
  file(READ ${page} text)
  string(APPEND entries "{\"${name}\", R\"page(${text})page\"},\n")
endforeach()
file(WRITE ${OUTPUT} "#pragma once
#include <array>
#include <string_view>
namespace prunelint::rules {
struct Page { std::string_view name; std::string_view text; };
inline constexpr auto kPages = std::to_array<Page>({
${entries}});
}
")
