#include "history/exported_tables.h"

#include <algorithm>
#include <utility>

#include "catalog/quantities.h"
#include "text/ascii.h"
#include "text/format.h"
#include "text/input_limits.h"

namespace prunelint::history {
namespace {

constexpr size_t kShardDigits = 8;
constexpr size_t kMostWarnings = 20;

// It gives nothing for a template from which such files are generated.
std::optional<Table> table_in_yaml(const Files& files, const std::string& path) {
  const SourcePtr file = files.source(path);
  const std::shared_ptr<const Document> document = parse_yaml(file);
  const auto has = [&file](std::string_view tag) { return file->text().find(tag) != std::string_view::npos; };
  if (document->problem && (has("{{") || has("{%"))) return std::nullopt;
  if (const std::optional<Problem>& problem = document->problem) {
    const uint32_t offset =
        lies_within(problem->at, file->text()) ? span_in(problem->at, file->text()).begin : 0;
    throw InputError(formatted("{}:{}: {}", path, file->position(offset).line, problem->message));
  }
  return table_in_metadata(document->root(), files.real_path(path));
}

// SQL may start with a template's braces, and its first line may hold commas.
bool is_export(const RecordReader& reader, const Record& first) {
  if (!reader.is_json()) return std::ranges::find(reader.header(), "table_name") != reader.header().end();
  return first.text.starts_with('{') && trim(std::string_view(first.text).substr(1)).starts_with('"');
}

void add_partition(std::map<std::string, StoredPartition>& partitions, const std::string& id,
                   const Table& facts) {
  StoredPartition partition{id, facts.rows, facts.bytes, facts.modified};
  const auto [known, is_new] = partitions.try_emplace(id, partition);
  // The streaming buffer may take two rows. Any other id that comes twice is from two exports.
  if (!is_new && partition.is_special()) {
    known->second.bytes = sum_of(known->second.bytes.value_or(0), facts.bytes.value_or(0));
    known->second.rows = sum_of(known->second.rows.value_or(0), facts.rows.value_or(0));
  } else if (partition.modified > known->second.modified) {
    known->second = std::move(partition);
  }
}

TablePtr with_partitions(Table table, const std::map<std::string, StoredPartition>& partitions) {
  if (partitions.empty()) return std::make_shared<Table>(std::move(table));
  std::vector<StoredPartition> stored;
  Table sums{.bytes = 0, .rows = 0, .partition_count = 0};
  for (const auto& [id, partition] : partitions) {
    stored.push_back(partition);
    for (const auto& [sum, part] : {std::pair(&sums.bytes, partition.bytes), {&sums.rows, partition.rows}})
      *sum = *sum && part ? std::optional(sum_of(**sum, *part)) : std::nullopt;
    if (!partition.is_special()) ++*sums.partition_count;
  }
  table.fill_from(sums);
  table.stored = std::make_shared<const std::vector<StoredPartition>>(std::move(stored));
  return std::make_shared<Table>(std::move(table));
}

}  // namespace

std::string empty_catalog_warning(const std::string& path) {
  return path + ": this catalog is empty, so it gives no layout; the export that wrote it may have failed";
}

bool ExportedTables::add_file(const Files& files, const std::string& path) {
  const std::string name = lower_case(path);
  if (is_yaml(name)) {
    if (std::optional<Table> table = table_in_yaml(files, path)) add(std::move(*table));
    return true;
  }
  const std::unique_ptr<std::istream> stream = files.open(path);
  RecordReader reader(*stream, path, limits::kCatalogRecordBytes);
  Record record;
  bool has_record = reader.next(record);
  const bool is_named_so = name.ends_with(".json") || name.ends_with(".jsonl") || name.ends_with(".tfstate");
  const bool is_plain_json = reader.is_json() && (is_named_so || !has_record);
  if (!is_plain_json && !is_export(reader, record)) return false;
  size_t records = 0;
  for (; has_record; has_record = reader.next(record), ++records) {
    Row row(reader, record);
    std::vector<Table> tables;
    if (!read_tables(row, tables))
      row.refuse(
          "this is no table of `bq show`, INFORMATION_SCHEMA, dbt's catalog.json or Terraform; `prunelint "
          "export-sql tables` makes one");
    for (Table& table : tables) add(std::move(table));
    if (warnings.size() < kMostWarnings) std::ranges::move(row.warnings, std::back_inserter(warnings));
  }
  if (std::optional<std::string> cut = reader.cut_warning(records, "rows"))
    warnings.push_back(std::move(*cut));
  if (records == 0) warnings.push_back(empty_catalog_warning(path));
  return true;
}

void ExportedTables::add(Table table) {
  const size_t dollar = table.name.find('$');
  const std::string name = table.name.substr(0, dollar);
  Entry& entry = entries_[name];
  if (dollar != std::string::npos) {
    add_partition(entry.partitions, table.name.substr(dollar + 1), table);
    table.bytes = table.rows = table.partition_count = table.modified = std::nullopt;
  }
  entry.table.name = name;
  entry.table.fill_from(table);
}

Declarations ExportedTables::declare() const {
  Declarations tables;
  std::map<std::string, Entry> sharded;
  for (const auto& [name, entry] : entries_) {
    if (name.ends_with('*')) sharded[name].table = entry.table;
    if (!name.ends_with('*')) tables.add(with_partitions(entry.table, entry.partitions));
    const size_t stem = name.size() - std::min(kShardDigits, name.size());
    if (stem == 0 || is_digit(name[stem - 1]) || !period_of(name.substr(stem))) continue;
    add_partition(sharded[name.substr(0, stem) + "*"].partitions, name.substr(stem), entry.table);
  }
  for (auto& [name, entry] : sharded) {
    entry.table.name = name;
    entry.table.partitioning.reset();
    tables.add(with_partitions(std::move(entry.table), entry.partitions));
  }
  return tables;
}

}  // namespace prunelint::history
