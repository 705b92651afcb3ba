// One record of an export, and its values however the exporting tool has spelled them.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "catalog/calendar.h"
#include "data/json.h"
#include "data/records.h"

namespace prunelint::history {

// These throw InputError, naming the record's line. A NULL is a member that is not there.
class Row {
 public:
  Row(const RecordReader& reader, const Record& record, const JsonFilter& filter = {});

  const DataNode& root() const { return documents_.front()->root(); }
  const DataNode& operator[](std::string_view key) const { return root()[key]; }

  // A list or a map, which CSV holds as JSON in a string.
  const DataNode& nested(const DataNode& node);
  const DataNode& nested(const DataNode&& node) = delete;
  std::optional<int64_t> count(const DataNode& node) const;
  std::optional<Micros> time(const DataNode& node) const;

  [[noreturn]] void refuse(std::string_view cause) const;

 private:
  const std::string& path_;
  size_t line_;
  JsonFilter filter_;
  std::vector<std::shared_ptr<const Document>> documents_;
};

// Where `bq query` and `bq ls` stop unless they are told otherwise.
inline constexpr size_t kRowsByDefault = 100;
inline constexpr size_t kListedByDefault = 50;
// The warning for an export of just such a size.
std::string cut_short(const std::string& path, size_t records, std::string_view noun);

const DataNode& either(const DataNode& first, const DataNode& second);
const DataNode& either(const DataNode&& first, const DataNode& second) = delete;
const DataNode& either(const DataNode& first, const DataNode&& second) = delete;
// Those of the parts that are there, joined by dots.
std::string dotted(const DataNode& project, const DataNode& dataset, const DataNode& table);

}  // namespace prunelint::history
