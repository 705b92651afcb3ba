#include "syntax/dialect.h"

#include <algorithm>
#include <array>
#include <string>

#include "syntax/lexer.h"
#include "text/ascii.h"
#include "text/format.h"

namespace prunelint {
namespace {

// A space stands between the tokens of each mark, and a line end before one that starts a line.
constexpr auto kForeignMarks = std::to_array<std::string_view>({" : : ",
                                                                " \\ ",
                                                                " $ $ ",
                                                                "\n go \n",
                                                                "\n use ",
                                                                "\n vacuum ",
                                                                "\n pragma ",
                                                                "\n delimiter ",
                                                                "\n copy ",
                                                                " ] . [ ",
                                                                " ilike ",
                                                                " similar to ",
                                                                " distinct on ( ",
                                                                " on conflict ",
                                                                " on duplicate ",
                                                                " on cluster ",
                                                                " returning ",
                                                                " lateral ",
                                                                " select top ",
                                                                " varchar ",
                                                                " nvarchar ",
                                                                " varchar2 ",
                                                                " character varying ",
                                                                " double precision ",
                                                                " serial ",
                                                                " bigserial ",
                                                                " jsonb ",
                                                                " timestamptz ",
                                                                " auto_increment ",
                                                                " distkey ",
                                                                " sortkey ",
                                                                " diststyle ",
                                                                " engine = ",
                                                                " stored as ",
                                                                " using delta ",
                                                                " create index ",
                                                                " create unique ",
                                                                " create extension ",
                                                                " create sequence ",
                                                                " create trigger ",
                                                                " create database ",
                                                                " create type ",
                                                                " owner to ",
                                                                " \" . ",
                                                                " . \" ",
                                                                " as \" ",
                                                                " \" at time zone ",
                                                                " getdate ( ",
                                                                " dateadd ( ",
                                                                " nvl ( ",
                                                                " iff ( ",
                                                                " to_char ( ",
                                                                " sysdate "});

constexpr auto kOwnMarks = std::to_array<std::string_view>(
    {" `. ", " int64 ", " float64 ", " safe_cast ", " safe_divide ", " safe . ", " countif ",
     " _partitiondate ", " _partitiontime ", " _table_suffix ", " options ( ", " timestamp_sub ",
     " timestamp_add ", " timestamp_trunc ", " parse_date ", " format_date ", " generate_date_array "});

constexpr auto kOtherDatabases = std::to_array<std::string_view>(
    {"redshift", "postgres", "snowflake", "sqlserver", "mssql", "mysql", "sqlite", "duckdb", "clickhouse",
     "databricks", "spark", "trino", "athena"});

// The tokens without comments and the insides of quotes, which could hold any word.
std::string outline_of(std::string_view sql) {
  std::string outline = "\n ";
  Lexer lexer(sql);
  const char* previous = sql.data();
  for (Chunk chunk; lexer.next_chunk(chunk);) {
    for (const Lexeme& token : chunk.tokens) {
      const std::string_view text = token.text;
      if (text.empty()) continue;
      if (std::string_view(previous, text.data()).find('\n') != std::string_view::npos) outline += "\n ";
      previous = text.data() + text.size();
      if (text[0] == '`') outline += text.find_first_of(".-") != std::string_view::npos ? "`. " : "` ";
      if (text[0] != '`')
        outline += lower_case(text[0] == '"' || text[0] == '\'' ? text.substr(0, 1) : text) + " ";
    }
  }
  return outline + "\n ";
}

// It starts in the middle of a WITH clause, and a template puts it in its place.
bool is_fragment(std::string_view sql) {
  Lexer lexer(sql);
  Chunk chunk;
  if (sql.find("{{") == std::string_view::npos || !lexer.next_chunk(chunk)) return false;
  const size_t name = chunk.tokens[0].text == "," ? 1 : 0;
  return chunk.tokens.size() > name + 2 && same_name(chunk.tokens[name + 1].text, "AS") &&
         chunk.tokens[name + 2].text == "(";
}

template <size_t Count>
ptrdiff_t count_in(std::string_view text, const std::array<std::string_view, Count>& marks) {
  return std::ranges::count_if(
      marks, [text](std::string_view mark) { return text.find(mark) != std::string_view::npos; });
}

}  // namespace

bool has_foreign_syntax(std::string_view sql) { return count_in(outline_of(sql), kForeignMarks) > 0; }

bool has_own_syntax(std::string_view sql) {
  const std::string outline = outline_of(sql);
  return count_in(outline, kOwnMarks) > count_in(outline, kForeignMarks);
}

std::string_view foreign_origin(std::string_view path, std::string_view sql) {
  const std::string outline = outline_of(sql);
  if (outline.starts_with("\n model ( ") || outline.starts_with("\n \n model ( ") ||
      outline.find("\n audit ( ") != std::string::npos)
    return "it is a SQLMesh file, whose writes are not in its text";
  if (is_fragment(sql)) return "it is a fragment of a query";
  const ptrdiff_t foreign =
      count_in(outline, kForeignMarks) +
      std::ranges::count_if(
          kOtherDatabases, [folder = lower_case(path.substr(0, path.rfind('/') + 1))](std::string_view name) {
            return folder.find(formatted("{}/", name)) != std::string::npos;
          });
  // One sign of BigQuery outweighs a few slips, but ClickHouse shares its names of types.
  const bool is_clickhouse = outline.find(" engine = ") != std::string::npos;
  return is_clickhouse || foreign > 3 * count_in(outline, kOwnMarks) ? "it is written in another SQL dialect"
                                                                     : "";
}

}  // namespace prunelint
