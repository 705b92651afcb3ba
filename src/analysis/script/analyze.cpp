// Walks a script statement by statement, and into the dynamic SQL and the procedures that it runs.
#include "analysis/script/analyze.h"

#include <algorithm>
#include <utility>
#include <variant>

#include "analysis/script/asked.h"
#include "analysis/script/assignments.h"
#include "analysis/script/blocks.h"
#include "analysis/script/folding.h"
#include "analysis/script/pending_facts.h"
#include "analysis/script/statements.h"
#include "analysis/state/script_state.h"
#include "catalog/ddl.h"
#include "catalog/procedure.h"
#include "catalog/table_name.h"
#include "syntax/parser.h"
#include "text/format.h"

namespace prunelint {
namespace {

using Marker = ast::Marker::Kind;

bool is_last_in(std::string_view script, std::string_view statement) {
  const std::string_view rest = trim(script.substr(span_in(statement, script).end));
  return rest.empty() || rest == ";";
}

class ScriptWalker {
 public:
  ScriptWalker(const std::shared_ptr<SourceMap>& map, const Catalog& catalog, const AnalysisOptions& options,
               const Regions& regions, const FactsSink& sink)
      : map_(map),
        regions_(regions),
        catalog_(catalog),
        options_(options),
        script_(catalog),
        loads_(script_, options),
        blocks_(script_, loads_),
        pending_(sink, options.strict) {}

  void run(std::string_view text, ScriptParser& parser) {
    outline_.emplace(text);
    script_.has_own_parameters = regions_.has_own_parameters;
    script_.run_dates = regions_.run_dates;
    counts_rows_ = text.find("@@") != std::string_view::npos && !find_name(text, "@@row_count").empty();
    for (const TemplateQuery& asked : regions_.asked) {
      try {
        note_asked(asked, script_);
      } catch (const LimitExceeded&) {
        break;  // Its holes stay unknown.
      }
    }
    walk(text, parser);
    pending_.flush();
  }

 private:
  void walk(std::string_view text) {
    ScriptParser parser(text);
    walk(text, parser);
  }

  void walk(std::string_view text, ScriptParser& parser) {
    const size_t outer_blocks = std::exchange(floor_, blocks_.depth());
    blocks_.enter(Marker::kBegin);
    while (const ast::Statement* statement = pending_.closed() ? nullptr : parser.next()) {
      ++script_.statement_number;
      if (!loads_.is_in_transaction()) script_.clock_reading = script_.statement_number;
      blocks_.note_statement(*statement);
      if (blocks_.skipping() && !std::holds_alternative<ast::Marker>(statement->body)) continue;
      try {
        step(*statement, text);
      } catch (const LimitExceeded& limit) {
        refuse(*statement, {false, limit.what(), statement->keyword});
      }
    }
    while (blocks_.depth() > floor_) blocks_.leave();
    floor_ = outer_blocks;
  }

  void step(const ast::Statement& statement, std::string_view text) {
    if (const auto* unparsed = std::get_if<ast::Unparsed>(&statement.body)) {
      refuse(statement, *unparsed);
      return;
    }
    // A variable turns a lone query into a script, which cannot have a destination table.
    // Nothing may come before `SET @@location`, or between `@@row_count` and the statement that it counts.
    const auto names_system_variable = [](std::string_view sql) {
      return sql.find("@@") != std::string_view::npos;
    };
    const bool takes_variables = !templated_ && !names_system_variable(statement.source) &&
                                 !names_system_variable(blocks_.declarations_end()) &&
                                 !std::holds_alternative<ast::Reading>(statement.body) &&
                                 !std::holds_alternative<ast::Marker>(statement.body) &&
                                 !std::holds_alternative<ast::SetVariables>(statement.body);
    const Placement placement{text,
                              statement.source,
                              takes_variables ? blocks_.declarations_end() : std::string_view(),
                              &lifted_names_,
                              lies_within(statement.keyword, regions_.load),
                              loads_.is_in_transaction(),
                              counts_rows_,
                              previous_,
                              regions_.is_incremental && calls_.empty(),
                              std::exchange(emptied_, nullptr),
                              floor_ == 0 && is_last_in(text, statement.source),
                              &*outline_,
                              blocks_.is_in_procedure() || !calls_.empty(),
                              blocks_.conditional(),
                              &regions_};
    StatementAnalysis analysis(script_, loads_, options_, statement, placement);
    std::string_view dynamic;
    bool counts = true;
    std::visit(
        [&](const auto& body) {
          using Body = std::decay_t<decltype(body)>;
          if constexpr (requires { analysis.analyze(body); }) {
            analysis.analyze(body);
          } else if constexpr (std::is_same_v<Body, ast::ExecuteImmediate>) {
            dynamic = prepare(body, analysis);
            counts = dynamic.empty();
          } else if constexpr (!std::is_same_v<Body, ast::Unparsed>) {
            counts = !std::is_same_v<Body, ast::Marker>;
            apply(body, analysis);
          }
        },
        statement.body);
    previous_ = statement.source;
    emptied_ = analysis.emptied;
    if (analysis.changed != nullptr) pending_.note_write(analysis.changed, analysis.repair);
    // Windows assume the default time zone, which is UTC.
    if (zone_changed_) analysis.facts.distrust = "the script sets `@@time_zone`";
    for (Read& read : analysis.facts.reads) read.remedy.may_edit = read.remedy.may_edit && !zone_changed_;
    if (counts || !analysis.facts.reads.empty()) {
      pending_.post(in_context(std::move(analysis.facts)), analysis.role, analysis.written, analysis.changed,
                    std::move(analysis.staged_inputs));
    }
    if (const auto* execute = std::get_if<ast::ExecuteImmediate>(&statement.body))
      run_dynamic(*execute, dynamic);
    if (const auto* call = std::get_if<ast::Call>(&statement.body))
      run_call(*call, statement.source, analysis);
  }

  StatementFacts in_context(StatementFacts facts) const {
    facts.schedule = options_.schedule;
    facts.is_conditional = blocks_.conditional();
    if (!calls_.empty()) facts.call = calls_.front();
    return facts;
  }

  void refuse(const ast::Statement& statement, const ast::Unparsed& why) {
    StatementFacts facts{StatementKind::kOther, "unknown", statement.source, statement.keyword};
    facts.problem = {std::string(why.message), why.where, why.is_syntax_error};
    if (why.is_templated) facts.problem->cause = Problem::Cause::kTemplate;
    pending_.post(in_context(std::move(facts)), StatementRole::kQuery, nullptr, nullptr, {});
    lose_track();
  }

  void apply(const ast::Reading& reading, StatementAnalysis& analysis) {
    analysis.analyze_reads(reading.query, {&reading.value, 1});
  }

  void apply(const ast::CreateTable& create, StatementAnalysis& analysis) {
    analysis.analyze(create, table_from(create, map_));
  }

  void apply(const ast::AlterTable& alter, StatementAnalysis& analysis) {
    if (const std::string_view old = alter.table.text; !alter.new_name.empty()) {
      analysis.facts.copies = old;
      analysis.facts.defines =
          formatted("{}{}", old.substr(0, old.size() - last_part(old).size()), last_part(alter.new_name));
    }
    KnownTable& table = script_.table(alter.table.text);
    auto altered = std::make_shared<Table>(*table.facts);
    apply_alteration(alter, *altered);
    table.facts = std::move(altered);
    if (alter.changes_columns) loads_.updated(table);
  }

  void apply(const ast::DropTable& drop, StatementAnalysis& /*analysis*/) {
    loads_.erased(script_.table(drop.table.text), {Erasure::Kind::kEverything}, {});
    script_.drop(drop.table.text);
  }

  void apply(const ast::CreateFunction& function, StatementAnalysis& /*analysis*/) {
    script_.define_function(function.name, function.javascript);
  }

  void apply(const ast::SetVariables& set, StatementAnalysis& analysis) {
    analysis.analyze_reads(nullptr, {&set.value, 1});
    if (!set.variables.empty() && same_name(set.variables[0].name, "@@time_zone")) zone_changed_ = true;
    assign_variables(analysis.context(), set, analysis.scope());
  }

  void apply(const ast::Call& call, StatementAnalysis& analysis) {
    analysis.analyze_reads(nullptr, call.arguments);
    for (const ast::Expr* argument : call.arguments) {
      if (options_.schedule && asks_for_full_run(analysis.context(), *argument, analysis.scope()))
        analysis.facts.full_run = {std::string(call.procedure), argument->source};
    }

    const bool is_users = !call.procedure.empty() && !same_name(call.procedure.substr(0, 3), "BQ.");
    const TablePtr declared = is_users ? catalog_.find(procedure_key(call.procedure)) : nullptr;
    if (!declared || declared->procedure) return;
    if (declared->is_disputed) {
      analysis.facts.problem = {
          formatted("several files define the procedure `{}`, and they differ", call.procedure),
          analysis.facts.source, false, "list the old ones under `exclude` in prunelint.toml"};
      return;
    }
    analysis.facts.problem = {formatted("no file or catalog defines the procedure `{}`", call.procedure),
                              analysis.facts.source, false,
                              "check the file that creates it too, or pass that file with --catalog"};
  }

  void apply(const ast::Marker& marker, StatementAnalysis& analysis) {
    if (marker.kind == Marker::kNextBranch) blocks_.end_arm();
    if (!blocks_.skipping()) analysis.analyze_reads(nullptr, marker.conditions);
    if (marker.opens_block()) blocks_.enter(marker.kind);
    switch (marker.kind) {
      case Marker::kBeginTransaction:
      case Marker::kEndTransaction:
        if (!blocks_.skipping()) loads_.set_in_transaction(marker.kind == Marker::kBeginTransaction);
        break;
      case Marker::kRollback:
        if (blocks_.skipping()) break;
        loads_.set_in_transaction(false);
        loads_.break_path();
        script_.forget_rows();
        if (!blocks_.conditional()) pending_.note_write(nullptr, {.refills = true, .clears = true});
        break;
      case Marker::kReturn:
        if (!blocks_.skipping()) blocks_.jump_out(floor_, !calls_.empty());
        break;
      // A script's own arms are all checked, since its constants are there to be changed.
      case Marker::kBranch:
      case Marker::kNextBranch:
        blocks_.begin_arm(marker, analysis.context(), analysis.scope(), !calls_.empty());
        break;
      case Marker::kEnd:
        if (blocks_.depth() > floor_ + 1) blocks_.leave();
        break;
      case Marker::kTemplateTag:
        templated_ = true;
        lose_track();
        break;
      default: break;
    }
    for (const ast::TypedName& name : marker.variables) {
      const uint64_t identity = mix(hash_name(name.name), script_.statement_number);
      script_.variables.declare({name.name, anchored_point({.kind = Anchor::Kind::kInput,
                                                            .identity = identity,
                                                            .label = formatted("`{}`", name.name),
                                                            .type = name.type,
                                                            .name = std::string(name.name)})});
    }
  }

  // The text to run, or nothing if it is not known.
  std::string_view prepare(const ast::ExecuteImmediate& execute, StatementAnalysis& analysis) {
    std::vector<const ast::Expr*> values(execute.arguments.begin(), execute.arguments.end());
    values.push_back(execute.sql);
    analysis.analyze_reads(nullptr, values);
    std::optional<DerivedText> text = dynamic_depth_ < limits::kDynamicDepth
                                          ? constant_text(analysis.context(), *execute.sql, analysis.scope())
                                          : std::nullopt;
    if (text && !text->text().empty() && lacks_only_names(*text)) return map_->adopt(std::move(*text)).text();
    analysis.facts.problem = {"the text of EXECUTE IMMEDIATE is only known at run time", execute.sql->source};
    if (dynamic_depth_ == limits::kDynamicDepth || script_.text_built > limits::kDynamicBytes) {
      analysis.facts.problem->message =
          formatted("EXECUTE IMMEDIATE is past the limit of {} levels, or of {} MiB of built text in a file",
                    limits::kDynamicDepth, limits::kDynamicBytes >> 20);
    }

    return {};
  }

  void run_dynamic(const ast::ExecuteImmediate& execute, std::string_view text) {
    if (text.empty()) {
      lose_tables();
    } else {
      const uint64_t outer_parameters = std::exchange(script_.parameter_set, script_.statement_number);
      ++dynamic_depth_;
      walk(text);
      --dynamic_depth_;
      script_.parameter_set = outer_parameters;
      // A name that is not known may be that of any table.
      if (text.find('{') != std::string_view::npos) lose_tables();
    }
    for (const std::string_view name : execute.into) script_.variables.forget(name);
  }

  // Null for one that the project does not define, or that is running already.
  std::shared_ptr<const Procedure> procedure_for(const ast::Call& call) const {
    if (call.procedure.empty()) return nullptr;
    std::shared_ptr<const Procedure> procedure = catalog_.find(procedure_key(call.procedure))->procedure;
    if (!procedure || procedure->parameters.size() != call.arguments.size() ||
        std::ranges::find(calls_, procedure, &ProcedureCall::procedure) != calls_.end())
      return nullptr;
    if (calls_.size() == limits::kCallDepth || text_called_ > limits::kDynamicBytes) return nullptr;
    return procedure;
  }

  void run_call(const ast::Call& call, std::string_view source, StatementAnalysis& analysis) {
    std::vector<bool> may_change(call.arguments.size(), true);
    if (const std::shared_ptr<const Procedure> procedure = procedure_for(call)) {
      std::vector<Variable> parameters;
      for (size_t index = 0; index < call.arguments.size(); ++index) {
        const auto& [name, type] = procedure->parameters[index];
        parameters.push_back(
            variable_from(analysis.context(), {name, type}, *call.arguments[index], analysis.scope()));
      }
      text_called_ += procedure->definition.text().size();
      map_->add_file(procedure->file);

      calls_.push_back({std::string(call.procedure), source, procedure});
      script_.variables.enter_call(std::move(parameters));
      walk(map_->adopt(procedure->definition).text().substr(procedure->body_offset));
      may_change = script_.variables.leave_call();
      calls_.pop_back();
    } else {
      lose_tables();
    }
    for (size_t index = 0; index < call.arguments.size(); ++index) {
      const ast::Expr& argument = *call.arguments[index];
      if (may_change[index] && argument.path.size() == 1 && script_.variables.find(argument.text) != nullptr)
        script_.variables.forget(argument.text);
    }
  }

  void lose_tables() {
    pending_.note_write(nullptr, {.refills = true, .clears = true});
    script_.forget_rows();
    loads_.lose_track();
  }

  void lose_track() {
    blocks_.start_afresh();
    emptied_ = nullptr;
    loads_.lose_track();
  }

  const std::shared_ptr<SourceMap>& map_;
  const Regions& regions_;
  const Catalog& catalog_;
  const AnalysisOptions& options_;
  ScriptState script_;
  LoadTracker loads_;
  Blocks blocks_;
  PendingFacts pending_;
  std::optional<ScriptOutline> outline_;
  size_t floor_ = 0;  // the blocks below belong to the script that runs this one
  size_t dynamic_depth_ = 0;
  std::vector<ProcedureCall> calls_;
  size_t text_called_ = 0;
  std::vector<std::string> lifted_names_;
  std::string_view previous_;
  const KnownTable* emptied_ = nullptr;
  bool counts_rows_ = false;
  bool templated_ = false;
  bool zone_changed_ = false;
};

}  // namespace

void analyze_script(std::string_view script, ScriptParser& parser, const Regions& regions,
                    const std::shared_ptr<SourceMap>& map, const Catalog& catalog,
                    const AnalysisOptions& options, const std::function<bool(const StatementFacts&)>& sink) {
  ScriptWalker(map, catalog, options, regions, [&](StatementFacts facts) {
    // A procedure that the script calls lies in none of its regions.
    if (facts.call) return sink(facts);
    const auto holds_it = [&facts](std::string_view region) { return lies_within(facts.keyword, region); };
    const bool is_plumbing = !facts.problem && std::ranges::any_of(regions.plumbing, holds_it);
    return is_plumbing || sink(within_trust(std::move(facts), regions, *map));
  }).run(script, parser);
}

}  // namespace prunelint
