// Runs any bytes through the lexer, the parser, the analysis, the fixes and the renderers.
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <sstream>
#include <string>

#include "catalog/ddl.h"
#include "check/fix_check.h"
#include "check/fix_loop.h"
#include "frontends/sql.h"
#include "report/formats.h"
#include "templates.h"
#include "text/files.h"

namespace {

using namespace prunelint;

// The tables that the seeds in corpus/cases use most.
constexpr std::string_view kSchema = R"(
  CREATE TABLE mart.clicks (click_id INT64, click_day DATE, shop_id INT64, amount NUMERIC) PARTITION BY click_day;
  CREATE TABLE raw.clicks LIKE mart.clicks;
  CREATE TABLE mart.calls (call_id INT64, began TIMESTAMP, seconds INT64) PARTITION BY DATE(began);
  CREATE TABLE raw.calls LIKE mart.calls;
  CREATE TABLE ds.rides (ride_id INT64, ride_day DATE, booked_day DATE, fare NUMERIC) PARTITION BY ride_day;
  CREATE TABLE ds.batch LIKE ds.rides CLUSTER BY ride_id OPTIONS (require_partition_filter = TRUE);
  CREATE TABLE ds.pings PARTITION BY DATE(seen_at);
  CREATE TABLE ds.feed (msg_id INT64, sent_day DATE, body STRING) PARTITION BY _PARTITIONDATE;
  CREATE TABLE ds.shifts (shift_id INT64, began DATETIME) PARTITION BY DATETIME_TRUNC(began, MONTH);
  CREATE TABLE ds.lockers (depot_no INT64, slot INT64) PARTITION BY RANGE_BUCKET(depot_no, GENERATE_ARRAY(0, 900, 30));
)";

Declarations declarations_in(const Variants& units) {
  const Unit& unit = units[0];
  Declarations declarations;
  for (TablePtr& table : declared_tables(unit.script, unit.map)) declarations.add(std::move(table));
  return declarations;
}

void check_in_every_mode(const Variants& unit, bool strict) {
  static const Declarations kTables =
      declarations_in(sql_units(std::make_shared<SourceFile>("schema.sql", std::string(kSchema)), {}));
  const Declarations own = declarations_in(unit);
  const Catalog catalog{{}, {&own, &kTables}};
  const Config config;
  const Policy policy({{}, {}, strict}, config);
  const Checker checker{catalog, policy, {strict, true, 20'000 * kDay}};
  std::ostringstream out;
  const auto reader_of = [](const EditedFiles& edited) -> FixCheck::Reader {
    return [units = sql_units(std::make_shared<SourceFile>("fuzz.sql", edited.begin()->second.text.text()),
                              {})](size_t /*part*/) { return units; };
  };
  const FixCheck fix_check{reader_of, [](size_t /*count*/, const auto& work) { work(0); }};
  const Results results = policy.applied(fix_check.run({{checker, unit}}));
  write_explanation_json(out, results);
  write_findings_text(out, results, {}, {.in_full = true});
  write_findings_json(out, results);
  const auto check_again = [&](const EditedFiles& edited) {
    return fix_check.run({{checker, reader_of(edited)(0)}});
  };
  const FixLoop::Outcome mended = FixLoop{Safety::kUnsafe, {}, check_again}.mend(results);
  for (const auto& [path, file] : mended.files) out << file.text.diff(path);
  // A fix that breaks a statement is a fault, even though the checker catches it.
  if (!mended.results.errors.empty()) std::abort();
}

}  // namespace

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name
extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  SourcePtr file;
  try {
    file = std::make_shared<SourceFile>("fuzz.sql", std::string(data, data + size));
  } catch (const InputError&) {
    return 0;  // broken UTF-16
  }
  // Without a choice, the text goes through every reader.
  static const char* const kChoice =
      std::getenv("PRUNELINT_FUZZ_READER");  // NOLINT(concurrency-mt-unsafe): nothing sets any
  const auto is_chosen = [](std::string_view reader) { return kChoice == nullptr || reader == kChoice; };
  if (is_chosen("sql")) check_in_every_mode(sql_units(file, {}), size % 2 == 1);
  if (is_chosen("jinja")) testing::fuzz_jinja(std::string(file->text()));
  if (is_chosen("sqlx")) testing::fuzz_sqlx(std::string(file->text()));
  return 0;
}
