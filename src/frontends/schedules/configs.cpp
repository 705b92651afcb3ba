#include "frontends/schedules/configs.h"

#include <algorithm>
#include <array>
#include <sstream>
#include <utility>

#include "data/json.h"
#include "data/records.h"
#include "text/format.h"
#include "text/input_limits.h"

namespace prunelint::schedules {
namespace {

// A query may come before the name of its data source, and has up to a million characters.
constexpr size_t kSniffedBytes = size_t{4} << 20;
constexpr size_t kLongestEmptyList = 256;
constexpr size_t kSniffedBytesInFolder = size_t{128} << 10;

// Client libraries spell the API's names in snake case.
std::string key_in(const DataNode& node, std::string_view name) {
  if (!node[name].is_null()) return std::string(name);
  std::string snake;
  for (const char c : name) snake += c == to_lower(c) ? std::string{c} : std::string{'_', to_lower(c)};
  return snake;
}

const DataNode& field(const DataNode& node, std::string_view name) { return node[key_in(node, name)]; }

class ConfigReader {
 public:
  ConfigReader(const SourcePtr& file, std::string_view text, const DataNode& config)
      : file_(file),
        text_(text),
        config_(config),
        options_(field(config, "scheduleOptionsV2")),
        timing_(field(options_, "timeBasedSchedule")) {}

  Query read(Micros now) const {
    const DataNode& params = config_["params"];
    const std::string_view params_text = member_in_json(text_, "params");
    const std::string_view written = member_in_json(params_text, "query");
    return {schedule(now),
            text_of_json_string(written, params["query"].text),
            written,
            field(config_, "destinationDatasetId").text,
            params["destination_table_name_template"].text,
            upper_case(params["write_disposition"].text),
            params["partitioning_field"].text,
            member_in_json(params_text, "destination_table_name_template")};
  }

 private:
  // In either form of the options.
  std::optional<Micros> time(std::string_view name) const {
    const std::optional<Micros> newer = parse_time(field(timing_, name).text);
    return newer ? newer : parse_time(field(field(config_, "scheduleOptions"), name).text);
  }

  std::shared_ptr<const Schedule> schedule(Micros now) const {
    Schedule result{field(config_, "displayName").text, config_["schedule"].text};
    if (result.name.empty()) result.name = config_["name"].text.substr(config_["name"].text.rfind('/') + 1);
    const std::string_view name = member_in_json(text_, key_in(config_, "displayName"));
    result.place = {file_, span_in(name.empty() ? text_.substr(0, 1) : name, file_->text())};
    if (result.text.empty()) result.text = timing_["schedule"].text;
    const bool is_event_driven = !field(options_, "eventDrivenSchedule").is_null();
    if (result.text.empty()) result.text = is_event_driven ? "on an event" : "every 24 hours";
    result.recurs = !is_true(config_["disabled"]) && field(options_, "manualSchedule").is_null() &&
                    !is_true(field(field(config_, "scheduleOptions"), "disableAutoScheduling")) &&
                    time("endTime").value_or(now + 1) > now;
    if (result.recurs) result.timetable = parse_timetable(result.text);
    if (result.timetable) {
      std::optional<Micros> phase = parse_time(field(config_, "nextRunTime").text);
      if (!phase) phase = time("startTime");
      if (phase) result.timetable->phase = floor_to(*phase, TimeUnit::kMinute);
      result.runs_per_month = result.timetable->runs_per_month();
      result.period = result.timetable->period();
    }
    return std::make_shared<const Schedule>(std::move(result));
  }

  const SourcePtr& file_;
  std::string_view text_;
  const DataNode& config_;
  const DataNode& options_;
  const DataNode& timing_;
};

// `bq` prints nothing where there are none. So does a compiler that fails, which must not pass for clean.
bool lists_nothing(const SourceFile& start) {
  const std::string name = lower_case(start.path().substr(start.path().rfind('/') + 1));
  const auto is_in_name = [&name](std::string_view word) { return name.find(word) != std::string::npos; };
  const bool may_be_empty =
      name.ends_with(".json") && std::ranges::none_of(std::array{"manifest", "graph", "compile"}, is_in_name);
  return start.text().size() < kLongestEmptyList / 4 &&
         (trim(start.text()) == "[]" || (may_be_empty && trim(start.text()).empty()));
}

// In steps, since most files are far shorter than `most`.
std::string start_of(std::istream& in, size_t most) {
  std::string start;
  std::array<char, size_t{16} << 10> step{};
  while (in && start.size() < most)
    start.append(step.data(), static_cast<size_t>(in.read(step.data(), step.size()).gcount()));
  return start;
}

// `bq` prints its warnings above the list. They are blanked, which keeps every place as it is.
std::string without_preamble(std::string text) {
  constexpr size_t kLongestPreamble = 2'000;
  const std::string_view head = std::string_view(text).substr(0, kLongestPreamble);
  const size_t start = std::min(head.find("\n["), head.find("\n{"));
  if (start == std::string_view::npos || head.substr(0, start).find_first_of("[{") != std::string_view::npos)
    return text;
  std::replace_if(
      text.begin(), text.begin() + static_cast<ptrdiff_t>(start), [](char c) { return c != '\n'; }, ' ');
  return text;
}

// The record may be cut short.
bool is_transfer_config(std::string_view record) {
  const auto has = [record](std::string_view key) { return !member_in_json(record, key).empty(); };
  const bool is_query = member_in_json(record, "dataSourceId") == R"("scheduled_query")";
  return is_query ||
         ((has("dataSourceId") || has("data_source_id")) && (has("params") || has("destinationDatasetId")));
}

}  // namespace

bool is_export(const Files& files, const std::string& path, bool is_named) {
  try {
    std::string start = start_of(*files.open(path), is_named ? kSniffedBytes : kSniffedBytesInFolder);
    if (is_named && lists_nothing(SourceFile(path, start.substr(0, kLongestEmptyList)))) return true;
    std::istringstream held(without_preamble(std::move(start)));
    RecordReader reader(held, path, kSniffedBytes * 2);
    // The first may be the token of the next page, or be broken.
    Record record;
    for (int tries = 0; tries < 3 && reader.is_json() && reader.next(record); ++tries) {
      if (is_transfer_config(record.text)) return true;
    }
  } catch (const InputError&) {
    return false;
  }
  return false;
}

Export read_export(SourcePtr file, Micros now) {
  Export result{std::move(file)};
  const std::string& path = result.file->path();
  std::istringstream stream{without_preamble(std::string(result.file->text()))};
  RecordReader reader(stream, path, limits::kFileBytes);
  size_t records = 0;
  for (Record record; reader.next(record); ++records) {
    try {
      if (!record.fault.empty()) throw InputError(formatted("{}:{}: {}", path, record.line, record.fault));
      const std::shared_ptr<const Document> config = parse_json(record.text, path, {}, record.line);
      if (field(config->root(), "dataSourceId").text != "scheduled_query") continue;
      if (config->root()["params"]["query"].kind != DataNode::Kind::kText)
        throw InputError(formatted("{}:{}: this scheduled query has no `params.query`", path, record.line));
      const std::string_view text = result.file->text().substr(record.offset, record.text.size());
      result.queries.push_back(ConfigReader(result.file, text, config->root()).read(now));
    } catch (const InputError& error) {
      result.errors.emplace_back(error.what());
    }
  }
  if (std::optional<std::string> cut = reader.cut_warning(records, "configs"))
    result.warnings.push_back(std::move(*cut));
  return result;
}

}  // namespace prunelint::schedules
