#include "rules/checks.h"
#include "text/format.h"

namespace prunelint::rules {
namespace {

std::string_view words_for(MissingColumn::Use use) {
  switch (use) {
    using enum MissingColumn::Use;
    case kKey: return "the key";
    case kPartition: return "the partitioning";
    case kClustering: return "the clustering";
    case kWatermark: return "the watermark";
    default: return "a condition";
  }
}

}  // namespace

void missing_column(const StatementCheck& check) {
  for (const MissingColumn& missing : check.rows.missing_columns) {
    Draft& draft = check.on_rows(
        missing.is_by_ddl ? Severity::kWarning : Severity::kError, missing.at,
        formatted("{} names `{}`, which {}", words_for(missing.use), missing.name,
                  missing.is_by_ddl ? "the table's declaration lacks" : "the select list does not give"),
        "no such column",
        missing.renamed.empty()
            ? formatted("select `{}`, or name a column that is there", missing.name)
            : formatted("the select list calls it `{}`, so use that name", missing.renamed));
    draft.consequence = "BigQuery refuses the statement";
  }
}

}  // namespace prunelint::rules
