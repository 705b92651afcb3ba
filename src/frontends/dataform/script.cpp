#include "frontends/dataform/script.h"

#include <utility>

#include "frontends/dataform/tracer.h"
#include "syntax/parser.h"
#include "text/format.h"

namespace prunelint::dataform {
namespace {

using Shape = Build::Shape;

constexpr std::string_view kNextStatement = "\n;\n";

// The compiled graph has both variants, under other names than api.js has.
const DataNode& section_in(const DataNode& texts, const Action& action, Section section) {
  constexpr std::array<std::string_view, 4> kIncremental = {"incrementalQuery", "where", "incrementalPreOps",
                                                            "incrementalPostOps"};
  const auto index = static_cast<size_t>(section);
  const bool is_compiled = &texts == action.config;
  if (is_compiled && action.kind == Action::Kind::kOperations && section == Section::kQuery)
    return texts[texts["queries"].is_null() ? "query" : "queries"];
  const bool has_own = is_compiled && action.kind == Action::Kind::kIncremental &&
                       (section != Section::kQuery || !texts[kIncremental[0]].text.empty());
  return texts[has_own ? kIncremental[index] : kSectionNames[index]];
}

DerivedText traced_section(const Tracer& tracer, const Action& action, const DataNode& texts, Section section,
                           const ConfigText& config) {
  DerivedText text;
  const Source& source = *action.source;
  for (const std::string& statement : section_in(texts, action, section).texts()) {
    if (!text.text().empty()) text.substitute(kNextStatement, config.anchor());
    if (statement == source.file->text()) {
      text.copy(source.file->text());
    } else {
      tracer.trace(statement, config.extent(), config.anchor(), text);
    }
  }
  if (!source.sqlx || texts["values"].is_null()) return text;
  // A block comes after the statements that the config or the context has given.
  if (!text.text().empty()) text.substitute(kNextStatement, config.anchor());
  const std::vector<const DataNode*>& values =
      texts["values"][kSectionNames[static_cast<size_t>(section)]].items;
  size_t next = 0;
  for (const Sqlx::Part& part : source.sqlx->sections[static_cast<size_t>(section)]) {
    if (part.kind == Sqlx::Part::Kind::kText) text.copy(part.source);
    if (part.kind == Sqlx::Part::Kind::kSeparator) text.substitute(kNextStatement, part.source);
    if (part.kind == Sqlx::Part::Kind::kPlaceholder && next < values.size())
      tracer.trace_value(values[next++]->text, part.source, text);
  }
  return text;
}

// The setting that calls for Dataform's own SQL.
std::string_view anchor_of(const Build& build) {
  if (build.shape == Shape::kMerge) return build.config.place("uniqueKey");
  return build.config.place(build.shape == Shape::kOverwrite ? "incrementalStrategy" : "type");
}

// The CLI picks the aliases, and its version is not known. A filter that names one shows which it is.
std::string alias_for(const Build& build) {
  std::vector<std::string> texts = build.action.option(kPredicatesKey).texts();
  texts.emplace_back(build.filter.text());
  for (const std::string& text : texts) {
    for (const char* old : {"T", "S"}) {
      const std::string_view name = find_name(text, old);
      if (!name.empty() && text[span_in(name, text).end] == '.') return "T";
    }
  }
  return "DATAFORM_DEST";
}

class Writer : ScriptWriter {
 public:
  Writer(const Graph& graph, const Build& build)
      : ScriptWriter(anchor_of(build), build.body.upper_case),
        graph_(graph),
        build_(build),
        action_(build.action),
        target_("`" + action_.target() + "`"),
        alias_(alias_for(build)) {}

  ModelScript write() {
    add_job(build_.pre_operations);
    if (action_.kind == Action::Kind::kOperations) {
      mark(Part::kBody, [&] { text_.copy_from(build_.body.text); });
    } else if (build_.shape == Shape::kOverwrite && build_.judged) {
      add_overwrite();
    } else {
      mark(Part::kLoad, [&] { add_main(); });
    }
    add(kNextStatement);
    if (!build_.trailing.text().empty()) add_job(build_.trailing);
    text_.copy_from(text_of(graph_, action_, Section::kPostOperations, build_.config));
    // Each built-in assertion reads the table with no filter, which only matters where that is refused.
    if ((*action_.config)["hasAssertions"].truth && action_.requires_partition_filter())
      text_.substitute(formatted("{}assert exists (select distinct * from {})", kNextStatement, target_),
                       build_.config.place("assertions"));

    return finish(*build_.map);
  }

 private:
  void add_query() {
    const DerivedText where = action_.kind == Action::Kind::kIncremental
                                  ? text_of(graph_, action_, Section::kWhere, build_.config)
                                  : DerivedText();
    const bool has_where = !trim(where.text()).empty();
    add(has_where ? "(select * from (" : "(");
    mark(Part::kBody, [&] {
      text_.copy_from(build_.body.text);
      if (has_where) add("\n) as subquery where ");
      text_.copy_from(where);
    });
    add("\n)");
  }

  void add_main() {
    if (build_.shape == Shape::kOther) {
      add_statement("create", formatted(" or replace {} {} as ",
                                        action_.kind == Action::Kind::kView ? "view" : "table", target_));
      add_query();
    } else if (build_.shape == Shape::kAppend && build_.judged) {
      add_statement("insert", formatted(" into {} select * from ", target_));
      add_query();
    } else {
      add_statement("merge", formatted(" {} {} using ", target_, alias_));
      add_query();
      add_key_match();
    }
  }

  std::string_view source_alias() const { return alias_ == "T" ? "S" : "DATAFORM_SOURCE"; }

  void add_key_match() {
    const std::vector<std::string> keys =
        build_.judged ? (*action_.config)["uniqueKey"].texts() : std::vector<std::string>{"{{key}}"};
    add(formatted(" {} on ", source_alias()));
    mark(Part::kMatch, [&] {
      for (const std::string& key : keys)
        add(formatted("{0}{1}.{3} = {2}.{3}", &key == keys.data() ? "" : " and ", alias_, source_alias(),
                      key));
    });
    if (build_.judged) add_filters();
    // Which columns are updated changes no verdict.
    add(formatted("\nwhen matched then update set {0} = {1}.{0} when not matched then insert row", keys[0],
                  source_alias()));
  }

  void add_overwrite() {
    const std::string& partition = action_.option("partitionBy").text;
    add_statement("create", " or replace temp table staging_table as ");
    add_query();
    add(kNextStatement);
    mark(Part::kPlumbing, [&] {
      add(
          formatted("declare partitions_for_replacement default (array(select distinct {0} from "
                    "staging_table where {0} is not null));\n",
                    partition));
    });
    mark(Part::kLoad, [&] {
      add_statement("merge",
                    formatted(" {} {} using staging_table {} on false when not matched by source and ",
                              target_, alias_, source_alias()));
      text_.substitute(partition + " in unnest(partitions_for_replacement)",
                       build_.config.place("partitionBy"));
      add_filters();
      add("\nthen delete when not matched then insert row");
    });
  }

  void add_filters() {
    if (!build_.fault && !build_.filter.text().empty()) {
      add(" and ");
      mark(Part::kFilter, [&] {
        text_.substitute(alias_ + ".", build_.filter.origins_of(build_.filter.text()).first.substr(0, 0));
        text_.copy_from(build_.filter);
      });
    }
    for (size_t index = 0; index < action_.option(kPredicatesKey).items.size(); ++index) {
      const DerivedText predicate = build_.config.traced(kPredicatesKey, index);
      if (trim(predicate.text()).empty()) {
        // A blank item keeps its place in the list.
        mark(Part::kPredicate, [] {});
        continue;
      }
      add(" and ");
      add_predicate(predicate);
    }
  }

  const Graph& graph_;
  const Build& build_;
  const Action& action_;
  std::string target_;
  std::string alias_;
};

}  // namespace

DerivedText text_of(const Graph& graph, const Action& action, Section section, const ConfigText& config) {
  const Tracer tracer(graph, *action.source);
  DerivedText text = traced_section(tracer, action, *action.texts, section, config);
  if (action.later_texts == nullptr) return text;
  return with_clock_holes(std::move(text),
                          traced_section(tracer, action, *action.later_texts, section, config).text());
}

Shape shape_of(const Action& action) {
  if (action.kind != Action::Kind::kIncremental) return Shape::kOther;
  if ((*action.config)["incrementalStrategy"].text.ends_with("INSERT_OVERWRITE")) return Shape::kOverwrite;
  return (*action.config)["uniqueKey"].texts().empty() ? Shape::kAppend : Shape::kMerge;
}

std::string_view variable_read_by(std::string_view query, std::string_view operations) {
  const std::vector<std::string_view> tokens = all_tokens_of(operations);
  for (size_t index = 1; index < tokens.size(); ++index) {
    const std::string_view use =
        same_name(tokens[index - 1], "DECLARE") ? find_name(query, tokens[index]) : "";
    if (!use.empty()) return use;
  }
  return {};
}

ModelScript write_script(const Graph& graph, const Build& build) { return Writer(graph, build).write(); }

}  // namespace prunelint::dataform
