#include "rules/checks.h"

namespace prunelint::rules {

void wrapped_partition_column(const StatementCheck& check) {
  for (const Read* read : check.reads_for(CostRule::kWrapped)) {
    const std::string wrapper = excerpt(read->wrapper);
    std::string cause = formatted("`{}` does not prune", wrapper);
    if (read->verdict == Verdict::kPruned) {
      cause = formatted("`{}` is not the bare column", wrapper);
    } else if (read->wrapper_prunes) {
      cause = formatted("`{}` is compared with something that is not a constant", wrapper);
    } else if (read->verdict == Verdict::kUnknown) {
      cause = formatted("`{}` is not known to prune", wrapper);
    }
    check.cost(*read, formatted("{}: {}", check.scan_of(*read), cause),
               read->wrapper_prunes && read->verdict != Verdict::kPruned
                   ? "needs a constant on the other side"
                   : formatted("`{}` is wrapped here", read->column));
  }
}

}  // namespace prunelint::rules
