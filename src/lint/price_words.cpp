#include "lint/words.h"
#include "text/format.h"

namespace prunelint {
namespace {

bool is_exact(const ByteRange& bytes) { return describe_bytes(bytes.low) == describe_bytes(bytes.high); }

}  // namespace

std::string describe_dollars(double dollars) {
  if (dollars == 0) return "$0";
  if (dollars < 0.0005) return "under $0.001";
  if (dollars < 0.01) return formatted("${:.3f}", dollars);
  if (dollars < 100) return formatted("${:.2f}", dollars);
  std::string digits = formatted("{:.0f}", dollars);
  for (size_t at = digits.size(); at > 3;) digits.insert(at -= 3, 1, ',');
  return formatted("${}", digits);
}

std::string describe_run(const ByteRange& bytes, const Pricing& pricing) {
  return formatted("{}{} ({}) a run", is_exact(bytes) ? "" : "about ", describe_bytes(bytes.likely),
                   describe_dollars(pricing.dollars(bytes.likely)));
}

std::string describe_price(const ByteRange& bytes, const Pricing& pricing) {
  if (pricing.runs_per_month <= 0) return describe_run(bytes, pricing);
  return formatted("{}, {} a month at {:.{}f} runs", describe_run(bytes, pricing),
                   describe_dollars(pricing.dollars_a_month(bytes.likely)), pricing.runs_per_month,
                   pricing.runs_per_month < 10 ? 1 : 0);
}

std::string_view describe(ReadCost::Lack lack) {
  switch (lack) {
    case ReadCost::Lack::kPartitions:
      return "`prunelint export-sql partitions`, or `partitions` under [tables]";
    case ReadCost::Lack::kColumns: return "the columns, from `prunelint export-sql tables`";
    case ReadCost::Lack::kHistory: return "`loads --history`, from `prunelint export-sql jobs`";
    default: return {};
  }
}

std::string describe_range(const ReadCost& cost) {
  if (is_exact(cost.bytes)) return {};
  const std::string_view lack = describe(cost.lacks);
  return formatted("{} to {} a run{}{}", describe_bytes(cost.bytes.low), describe_bytes(cost.bytes.high),
                   lack.empty() ? "" : "; this would narrow it: ", lack);
}

}  // namespace prunelint
