// Files as people save them, read and fixed.
#include <doctest/doctest.h>

#include <filesystem>
#include <functional>
#include <map>

#include "support/sandbox.h"
#include "text/glob.h"
#include "workspace/disk.h"

namespace prunelint::testing {
namespace {

namespace fs = std::filesystem;

const std::string kHead =
    "CREATE TABLE d.t (id INT64, day DATE, note STRING) PARTITION BY day;\n-- caf\xC3\xA9\n";
const std::string kBefore =
    kHead + "DELETE d.t\nWHERE\tnote = '\xC3\xA9' AND CAST(day AS STRING) = '2026-03-01';\n";
const std::string kAfter = kHead + "DELETE d.t\nWHERE\tnote = '\xC3\xA9' AND day = DATE '2026-03-01';\n";

std::string replaced(std::string text, const std::string& from, const std::string& to) {
  for (size_t at = text.find(from); at != std::string::npos; at = text.find(from, at + to.size()))
    text.replace(at, from.size(), to);
  return text;
}

std::string latin1(const std::string& text) { return replaced(text, "\xC3\xA9", "\xE9"); }

std::string utf16(const std::string& text, bool little_endian) {
  std::string bytes;
  for (const char c : latin1(text)) bytes += little_endian ? std::string{c, '\0'} : std::string{'\0', c};
  return bytes;
}

TEST_CASE("each encoding gives the same finding, and a fix keeps it") {
  const Sandbox sandbox;
  const std::map<std::string, std::function<std::string(const std::string&)>> encodings = {
      {"plain", [](const std::string& text) { return text; }},
      {"byte order mark", [](const std::string& text) { return "\xEF\xBB\xBF" + text; }},
      {"CRLF", [](const std::string& text) { return replaced(text, "\n", "\r\n"); }},
      {"CR", [](const std::string& text) { return replaced(text, "\n", "\r"); }},
      {"Latin-1", latin1},
      {"emoji", [](const std::string& text) { return replaced(text, "\xC3\xA9", "\xF0\x9F\x98\x80"); }},
      {"no-break space", [](const std::string& text) { return replaced(text, " AND", "\xC2\xA0\x41ND"); }},
      {"UTF-16LE", [](const std::string& text) { return "\xFF\xFE" + utf16(text, true); }},
      {"UTF-16BE", [](const std::string& text) { return "\xFE\xFF" + utf16(text, false); }},
      {"unmarked UTF-16", [](const std::string& text) { return utf16(text, true); }},
  };
  for (const auto& encoding : encodings) {
    INFO(encoding.first);
    write_file("a.sql", encoding.second(kBefore));
    const std::vector<Reported> findings = run("check --format json").findings();
    REQUIRE(findings.size() == 1);
    CHECK(findings[0].place == "4:22");
    CHECK(run("check --fix").status == 0);
    CHECK(read_file("a.sql") == encoding.second(kAfter));
  }
}

TEST_CASE("an empty file is clean") {
  const Sandbox sandbox;
  write_file("a.sql", "");
  write_file("b.sql", "\xEF\xBB\xBF-- nothing\n;");
  const Outcome outcome = run("check --format json");
  CHECK(outcome.summary("files") == 2);
  CHECK(outcome.summary("findings") == 0);
}

TEST_CASE("lines that a fix adds end as the file's do") {
  const Sandbox sandbox;
  write_file("a.sql", replaced(kHead + "DELETE d.t WHERE day > (SELECT MAX(day) FROM d.t WHERE day > @d);\n",
                               "\n", "\r\n"));
  run("check --fix");
  CHECK(contains(read_file("a.sql"), "DECLARE day_bound DATE;\r\nCREATE"));
  CHECK_FALSE(contains(replaced(read_file("a.sql"), "\r\n", ""), "\n"));
}

TEST_CASE("--diff prints the change and writes nothing") {
  const Sandbox sandbox;
  write_file("a.sql", kBefore + "SELECT 1;");
  const Outcome outcome = run("check --diff");
  CHECK(outcome.status == 1);
  CHECK(outcome.out ==
        "--- a.sql\n+++ a.sql\n@@ -1,5 +1,5 @@\n CREATE TABLE d.t (id INT64, day DATE, note STRING) "
        "PARTITION BY day;\n -- caf\xC3\xA9\n DELETE d.t\n"
        "-WHERE\tnote = '\xC3\xA9' AND CAST(day AS STRING) = '2026-03-01';\n+WHERE\tnote = '\xC3\xA9' AND "
        "day = DATE '2026-03-01';\n SELECT 1;\n\\ No newline at end of file\n");
  CHECK(read_file("a.sql") == kBefore + "SELECT 1;");
  write_file("a.sql", kAfter);
  CHECK(run("check --diff").status == 0);
}

TEST_CASE("--fix alone leaves unsafe fixes out") {
  const Sandbox sandbox;
  const std::string merge = kHead +
                            "MERGE d.t t USING (SELECT * FROM d.s WHERE day = @d) s ON t.id = s.id WHEN NOT "
                            "MATCHED THEN INSERT ROW";
  CHECK(run("check - --fix", merge).out == merge);
  CHECK(run("check - --fix --unsafe-fixes", merge).out == replaced(merge, "s.id", "s.id AND t.day = @d"));
}

TEST_CASE("a fix keeps a file's permissions and links, and leaves a read-only one whole") {
  const Sandbox sandbox;
  write_file("real/a.sql", kBefore);
  fs::create_symlink("real/a.sql", "link.sql");
  fs::permissions("real/a.sql", fs::perms::owner_read);
  const Outcome refused = run("check link.sql --fix");
  CHECK(refused.status == 2);
  CHECK(contains(refused.err, "link.sql: not changed: it is read-only"));
  CHECK(contains(refused.out, "wrapped-partition-column"));
  CHECK(read_file("link.sql") == kBefore);

  fs::permissions("real/a.sql", fs::perms::owner_all);
  CHECK(run("check link.sql --fix").status == 0);
  CHECK(fs::is_symlink("link.sql"));
  CHECK(fs::status("real/a.sql").permissions() == fs::perms::owner_all);
  CHECK(read_file("real/a.sql") == kAfter);
}

TEST_CASE("a file that changed since it was read is not replaced") {
  const Sandbox sandbox;
  write_file("a.sql", "edited meanwhile");
  CHECK_THROWS_WITH_AS(DiskFiles().replace({{"a.sql", "as it was read", "fixed"}}),
                       "a.sql: not changed: it has changed since it was read", InputError);
  CHECK(read_file("a.sql") == "edited meanwhile");
  CHECK(std::distance(fs::directory_iterator("."), {}) == 1);
}

TEST_CASE("globs match as git's do") {
  CHECK(matches_glob("a/**/*.sql", "a/x.sql"));
  CHECK(matches_glob("a/**/*.sql", "a/b/c/x.sql"));
  CHECK(matches_glob("v[0-9]_?.sql", "v3_a.sql"));
  CHECK_FALSE(matches_glob("v[!0-9].sql", "v3.sql"));
  CHECK_FALSE(matches_glob("a/*.sql", "a/b/x.sql"));
  CHECK_FALSE(matches_glob("a/**", "a"));
  CHECK_FALSE(matches_glob(repeated("*a", 40) + "b", repeated("a", 200)));
}

}  // namespace
}  // namespace prunelint::testing
