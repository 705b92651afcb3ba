#include "lint/words.h"
#include "text/format.h"

namespace prunelint {
namespace {

std::string from_to(const std::string& low, const std::string& high) {
  return low == high ? low : low + " to " + high;
}

std::string dollars_for(const ByteRange& bytes, const Pricing& pricing, double runs) {
  return from_to(describe_dollars(pricing.dollars(bytes.low) * runs),
                 describe_dollars(pricing.dollars(bytes.high) * runs));
}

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
  return formatted("{} ({}) a run", from_to(describe_bytes(bytes.low), describe_bytes(bytes.high)),
                   dollars_for(bytes, pricing, 1));
}

std::string describe_price(const ByteRange& bytes, const Pricing& pricing) {
  if (pricing.runs_per_month <= 0) return describe_run(bytes, pricing);
  return formatted("{}, {} a month at {:.{}f} runs", describe_run(bytes, pricing),
                   dollars_for(bytes, pricing, pricing.runs_per_month), pricing.runs_per_month,
                   pricing.runs_per_month < 10 ? 1 : 0);
}

}  // namespace prunelint
