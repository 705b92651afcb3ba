#include "analysis/facts/verdict.h"

namespace prunelint {

std::string_view name_of(Verdict verdict) {
  switch (verdict) {
    case Verdict::kNotRead: return "not-read";
    case Verdict::kPruned: return "pruned";
    case Verdict::kUnknown: return "unknown";
    case Verdict::kRuntime: return "runtime";
    default: return "full";
  }
}

std::string_view name_of(Evidence::Grade grade) {
  switch (grade) {
    case Evidence::Grade::kDocumented: return "documented";
    case Evidence::Grade::kMeasured: return "measured";
    case Evidence::Grade::kInferred: return "inferred";
    case Evidence::Grade::kDisputed: return "disputed";
    default: return "none";
  }
}

}  // namespace prunelint
