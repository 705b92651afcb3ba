#include "rules/checks.h"

namespace prunelint::rules {

void wrapped_partition_column(const Check& check) {
  for (const Read* read : check.reads_for(CostRule::kWrapped)) {
    std::string cause = formatted("`{}` does not prune", read->wrapper);
    if (read->verdict == Verdict::kPruned) {
      cause = formatted("`{}` is not the bare column", read->wrapper);
    } else if (read->wrapper_prunes) {
      cause = formatted("`{}` is compared with something that is not a constant", read->wrapper);
    } else if (read->verdict == Verdict::kUnknown) {
      cause = formatted("`{}` is not known to prune", read->wrapper);
    }
    check.cost(*read, formatted("{}: {}", check.scan_of(*read), cause),
               read->wrapper_prunes && read->verdict != Verdict::kPruned
                   ? "needs a constant on the other side"
                   : formatted("`{}` is wrapped here", read->column));
  }
}

}  // namespace prunelint::rules
