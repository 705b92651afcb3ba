# Writes the tz database in the folder ZONES into the header OUTPUT, so that the program needs no files.
file(GLOB_RECURSE names RELATIVE ${ZONES} ${ZONES}/*)
list(FILTER names INCLUDE REGEX "^[A-Z]")
set(texts "")
set(entries "")
foreach(name IN LISTS names)
  file(READ ${ZONES}/${name} hex HEX)
  # Many names are other spellings of one zone.
  string(MD5 id ${hex})
  if(NOT DEFINED seen_${id})
    set(seen_${id} ON)
    string(REGEX REPLACE "(..)" "\\\\x\\1" bytes ${hex})
    string(APPEND texts "inline constexpr char k${id}[] = \"${bytes}\";\n")
  endif()
  string(APPEND entries "{\"${name}\", {k${id}, sizeof k${id} - 1}},\n")
endforeach()
file(WRITE ${OUTPUT} "#pragma once
#include <string_view>
namespace prunelint::tzdata {
${texts}struct File { std::string_view name; std::string_view bytes; };
inline constexpr File kFiles[] = {
${entries}};
}
")
