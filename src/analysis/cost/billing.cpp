#include "analysis/cost/billing.h"

#include <algorithm>
#include <cmath>
#include <map>

namespace prunelint {
namespace {

constexpr double kMostBytes = 0x1p62;

struct Amount {
  double low = 0;
  double high = 0;
  double likely = high;
};

bool uses(const UsedColumns& used, std::string_view column) {
  return used.all || std::ranges::any_of(
                         used.names, [column](const std::string& name) { return same_name(name, column); });
}

int width_of(const Table& table, std::string_view name) {
  const TableColumn* column = table.column(name);
  if (column != nullptr && column->width > 0) return column->width;
  if (column != nullptr && !type_name(column->type).empty()) return fixed_width(type_name(column->type));
  return table.partitions() != nullptr && same_name(name, table.partitions()->column) ? fixed_width("INT64")
                                                                                      : 0;
}

// The sizes of one table, and of the columns that a read uses.
class Meter {
 public:
  explicit Meter(const Read& read) : table_(*read.layout), usage_(*read.usage) {
    const UsedColumns& used = usage_.columns;
    rows_ = static_cast<double>(table_.rows.value_or(0));
    is_fixed_ = table_.rows && !used.all && !used.maybe_more;
    for (const std::string& name : used.names) {
      const int width = width_of(table_, name);
      const TableColumn* column = table_.column(name);
      used_width_ += column != nullptr && column->type == Type::kString ? 2 : width;
      is_fixed_ = is_fixed_ && width > 0;
    }
    used_share_ = share_of_columns(used);
    bool all_fixed = table_.all_columns_known;
    uses_all_others_ = table_.all_columns_known && !used.maybe_parts;
    uses_all_ = uses_all_others_;
    double row_width = 0;
    for (const TableColumn& column : table_.columns) {
      const int width = width_of(table_, column.name);
      row_width += width;
      all_fixed = all_fixed && width > 0;
      if (uses(used, column.name)) continue;
      if (!used.maybe_more) unused_width_ += width;
      uses_all_others_ = uses_all_others_ && width > 0;
      uses_all_ = false;
    }
    if (all_fixed && table_.rows) size_ = rows_ * row_width;
    if (table_.bytes) size_ = static_cast<double>(*table_.bytes);
  }

  int64_t bytes_per_row() const { return is_fixed_ ? std::llround(used_width_) : 0; }

  std::optional<ByteRange> billed(const Coverage& scanned, const Coverage& changed, bool may_be_free) const {
    const std::optional<Amount> columns = column_bytes();
    if (!columns || (usage_.is_rewritten && !size_)) return std::nullopt;
    Amount bytes{columns->low * scanned.least, columns->high * scanned.most,
                 columns->likely * scanned.likely()};
    if (usage_.is_rewritten && table_.is_unpartitioned()) {
      bytes = {*size_ * scanned.least, bytes.high + *size_, bytes.likely + *size_};
    } else if (usage_.is_rewritten) {
      bytes.high = std::min(bytes.high + (*size_ * changed.most), *size_);
      bytes.likely = std::min(bytes.likely + (*size_ * changed.likely()), *size_);
    }
    const bool reads_nothing = bytes.high == 0;
    const auto floored = [](double amount) {
      return std::max<int64_t>(std::llround(std::min(amount, kMostBytes)), kLeastBilled);
    };
    if (reads_nothing) return ByteRange();
    return ByteRange{may_be_free ? 0 : floored(bytes.low), floored(bytes.high),
                     may_be_free ? 0 : floored(bytes.likely)};
  }

  std::optional<double> size() const { return size_; }

  std::optional<Amount> column_bytes() const {
    const double least = std::min(rows_ * used_width_, size_.value_or(kMostBytes));
    if (is_fixed_) return Amount{least, least};
    if (!size_) return std::nullopt;
    if (usage_.columns.all || uses_all_) return Amount{*size_, *size_};
    // NULLs take no room, so the widths of the other columns may add up to more than the table.
    const double rest = *size_ - (rows_ * unused_width_);
    const double most = rest > least ? rest : *size_;
    if (uses_all_others_ && table_.rows && !usage_.columns.maybe_more && rest > least)
      return Amount{most, most};
    return Amount{least, most, least + ((most - least) * used_share_)};
  }

 private:
  // The columns of no fixed width are taken to be of one size, and a table of unknown columns to have twenty.
  double share_of_columns(const UsedColumns& used) const {
    constexpr size_t kUsualColumns = 20;
    const auto varies = [this](const std::string& name) {
      return !table_.rows || width_of(table_, name) == 0;
    };
    const auto listed =
        static_cast<size_t>(std::ranges::count_if(table_.columns, varies, &TableColumn::name));
    const size_t all = std::max({listed, table_.all_columns_known ? size_t{1} : kUsualColumns});
    const auto own = static_cast<double>(std::ranges::count_if(used.names, varies));
    return used.maybe_more ? 1 : std::min(own / static_cast<double>(all), 1.0);
  }

  const Table& table_;
  const Usage& usage_;
  std::optional<double> size_;
  double rows_ = 0;
  double used_width_ = 0;
  double unused_width_ = 0;
  double used_share_ = 1;
  bool is_fixed_ = false;
  bool uses_all_ = false;
  bool uses_all_others_ = false;  // Every column that is not read has a fixed width.
};

// Clustering may skip any of the planned partitions if the statement uses the first clustering column.
Coverage scanned(const Read& read, Coverage planned) {
  const UsedColumns& used = read.usage->columns;
  if (read.layout->clustered() && !used.all && uses(used, read.layout->cluster_by->front()) &&
      read.role == Role::kSource)
    planned.least = 0;
  return planned;
}

bool deletes_whole_partitions(const Read& read, const Coverage& coverage) {
  const auto is_partition_column = [&read](const std::string& name) { return same_name(name, read.column); };
  return read.usage->is_plain_delete && coverage.is_whole_partitions &&
         std::ranges::all_of(read.usage->columns.names, is_partition_column);
}

// Clustering has no figure, and a total over several days cannot be worked out from the last few.
bool is_left_a_window(const Read& read) {
  const auto* source = read.remedy.as<remedy::BoundSource>();
  const auto* rebuild = read.remedy.as<remedy::LoadIncrementally>();
  return read.cost_rule > CostRule::kUnpartitioned && read.excuse == Excuse::kNone &&
         read.remedy.as<remedy::ClusterOnKey>() == nullptr && (source == nullptr || !source->feeds_totals) &&
         (rebuild == nullptr || rebuild->is_by_period);
}

ReadCost::Lack lack_of(const Read& read, const ReadCost& cost) {
  if (cost.bytes.high / 2 <= cost.bytes.low) return ReadCost::Lack::kNothing;
  if (read.verdict == Verdict::kPruned && read.layout->partition_count.value_or(0) <= 0)
    return ReadCost::Lack::kPartitions;
  return read.layout->all_columns_known || read.usage->columns.all ? ReadCost::Lack::kHistory
                                                                   : ReadCost::Lack::kColumns;
}

}  // namespace

std::optional<ReadCost> cost_of(const Read& read, const Pricing& pricing) {
  if (!read.usage || read.verdict == Verdict::kNotRead) return std::nullopt;
  const Usage& usage = *read.usage;
  const Meter meter(read);
  ReadCost cost{.pricing = pricing,
                .partitions = read.layout->partition_count.value_or(0),
                .bytes_per_row = meter.bytes_per_row()};
  const Coverage everything{read.verdict == Verdict::kFull ? 1.0 : 0.0, 1, 0, 1, cost.partitions};
  if (read.verdict == Verdict::kPruned) cost.read = usage.bounded;
  if (read.verdict > Verdict::kUnknown) cost.read = everything;
  cost.needed = read.cost_rule == CostRule::kFullReload ? usage.recent : usage.needed;
  Coverage planned = cost.read.value_or(everything);
  // `day >= @since` is taken to reach back as far as a usual load does.
  if (read.verdict == Verdict::kPruned && !cost.read && usage.recent) planned.guess = usage.recent->likely();
  cost.may_be_free = read.free || read.cause == Cause::kWipe || deletes_whole_partitions(read, planned);
  const std::optional<ByteRange> bytes = meter.billed(scanned(read, planned), planned, cost.may_be_free);
  if (!bytes) return std::nullopt;
  cost.bytes = *bytes;
  if (cost.needed && read.verdict != Verdict::kPruned)
    cost.after_fix =
        meter.billed(scanned(read, *cost.needed), *cost.needed, deletes_whole_partitions(read, *cost.needed));
  std::optional<ByteRange> after = cost.after_fix;
  if (!after && usage.recent && read.verdict != Verdict::kPruned)
    after = meter.billed(*usage.recent, *usage.recent, false);
  if (after && is_left_a_window(read)) cost.likely_after_fix = std::min(after->likely, bytes->likely);
  cost.lacks = lack_of(read, cost);
  return cost;
}

void price_staging(const Read& target, remedy::BoundByBatch& batch) {
  using Obstacle = remedy::BoundByBatch::Obstacle;
  if (!target.usage || (batch.obstacle != Obstacle::kNone && batch.obstacle != Obstacle::kClustered)) return;
  const Meter meter(target);
  const std::optional<Amount> keys = meter.column_bytes();
  if (!keys) return;
  // A batch of unknown window is taken to be as large as the last few days of the table.
  const std::optional<Coverage>& held = target.usage->needed ? target.usage->needed : target.usage->recent;
  const double share = held ? held->least : 0;
  const double batch_bytes = batch.is_staged ? 0 : meter.size().value_or(0) * share + kLeastBilled;
  batch.added_bytes = std::llround(std::min(batch_bytes + kLeastBilled, kMostBytes));
  batch.saved_bytes = std::llround(std::min(keys->high * (1 - share), kMostBytes));
  if (batch.saved_bytes <= *batch.added_bytes) batch.obstacle = Obstacle::kDoesNotPay;
}

std::optional<ByteRange> total_bytes(std::span<const Read> reads) {
  std::map<std::string_view, ByteRange> by_table;
  bool has_sizes = false;
  for (const Read& read : reads) {
    has_sizes = has_sizes || read.layout->has_size();
    if (read.verdict == Verdict::kNotRead) continue;
    const std::optional<ReadCost> cost = cost_of(read, {});
    if (!cost) return std::nullopt;
    // What two reads share is billed once, unless the table is clustered.
    ByteRange& table = by_table[read.layout->name];
    const int64_t most = read.layout->clustered() ? INT64_MAX : read.layout->bytes.value_or(INT64_MAX);
    table.low = std::max(table.low, cost->bytes.low);
    table.likely = std::max(table.likely, cost->bytes.likely);
    table.high =
        std::max({std::min(sum_of(table.high, cost->bytes.high), most), table.high, cost->bytes.high});
  }
  ByteRange total;
  for (const auto& [name, bytes] : by_table)
    total = {sum_of(total.low, bytes.low), sum_of(total.high, bytes.high),
             sum_of(total.likely, bytes.likely)};
  return has_sizes ? std::optional(total) : std::nullopt;
}

}  // namespace prunelint
