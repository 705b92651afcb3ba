#include "analysis/names/columns.h"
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
    case kValue: return "the query";
    case kWrite: return "the statement";
    default: return "a condition";
  }
}

struct ColumnWords {
  std::string message;
  std::string label;
  std::string advice;
};

ColumnWords words_for(const MissingColumn& missing) {
  if (missing.name.empty())
    return {
        formatted("the INSERT gives {} to {}{}", counted(missing.values, "value"),
                  counted(missing.columns, "column"), missing.is_by_ddl ? ", going by what is declared" : ""),
        missing.values < missing.columns ? "too few values" : "too many values",
        "list the columns, and give one value for each"};
  const std::string use = formatted("{} names `{}`", words_for(missing.use), missing.name);
  if (is_pseudo_column(missing.name))
    return {use + ", which does not leave the query that reads its table", "`*` does not select it",
            formatted("use `{}` in that query, or select it there under a name of its own", missing.name)};
  const std::string remedy = missing.is_by_ddl ? formatted("add `{}` to the table", missing.name)
                                               : formatted("select `{}`", missing.name);
  return {formatted("{}, which {}", use,
                    missing.is_by_ddl ? "the table's declaration lacks" : "the select list does not give"),
          "no such column",
          missing.renamed.empty()
              ? remedy + ", or name a column that is there"
              : formatted("the select list calls it `{}`, so use that name", missing.renamed)};
}

}  // namespace

void missing_column(const StatementCheck& check) {
  for (const MissingColumn& missing : check.rows.missing_columns) {
    const ColumnWords words = words_for(missing);
    Draft& draft = check.on_rows(missing.is_by_ddl ? Severity::kWarning : Severity::kError, missing.at,
                                 words.message, words.label, words.advice);
    draft.consequence = "BigQuery refuses the statement";
  }
}

}  // namespace prunelint::rules
