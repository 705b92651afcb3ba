// Walks a script: its blocks and branches, and the statements between them.
#include "analysis/analyze.h"

#include <algorithm>
#include <utility>
#include <variant>

#include "analysis/script/assignments.h"
#include "analysis/script/outbox.h"
#include "analysis/script/script_state.h"
#include "analysis/script/statements.h"
#include "catalog/ddl.h"
#include "syntax/parser.h"
#include "text/format.h"

namespace prunelint {
namespace {

using Marker = ast::Marker::Kind;

class ScriptWalker {
 public:
  ScriptWalker(const std::shared_ptr<SourceMap>& map, const Catalog& catalog, const AnalysisOptions& options,
               const FactsSink& sink)
      : map_(map),
        options_(options),
        script_(catalog),
        loads_(script_, options.now),
        outbox_(sink, options.strict) {}

  void run(std::string_view text) {
    walk(text);
    outbox_.flush();
  }

 private:
  struct Block {
    Marker kind;
    size_t writes_before;
    bool has_else = false;
    bool has_handler = false;
    std::string_view declarations_end;
  };

  void walk(std::string_view text) {
    const size_t outer_blocks = std::exchange(floor_, blocks_.size());
    enter(Marker::kBegin);
    ScriptParser parser(text);
    while (const ast::Statement* statement = outbox_.closed() ? nullptr : parser.next()) {
      ++script_.statement_number;
      const auto* set = std::get_if<ast::SetVariables>(&statement->body);
      std::string_view& declarations_end = blocks_.back().declarations_end;
      if (declarations_end.empty() && (set == nullptr || !set->declares))
        declarations_end = statement->source;
      try {
        step(*statement, text);
      } catch (const LimitExceeded& limit) {
        refuse(*statement, {false, limit.what(), statement->keyword});
      }
    }
    while (blocks_.size() > floor_) leave();
    floor_ = outer_blocks;
  }

  void step(const ast::Statement& statement, std::string_view text) {
    if (const auto* unparsed = std::get_if<ast::Unparsed>(&statement.body)) {
      refuse(statement, *unparsed);
      return;
    }
    // A variable turns a lone query into a script, which cannot have a destination table.
    const bool takes_variables = !templated_ && !std::holds_alternative<ast::Reading>(statement.body) &&
                                 !std::holds_alternative<ast::Marker>(statement.body) &&
                                 !std::holds_alternative<ast::SetVariables>(statement.body);
    const Placement placement{text, statement.source,
                              takes_variables ? declarations_end() : std::string_view(), &lifted_names_};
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
    if (analysis.follows_insert) outbox_.retract_loss(*analysis.written);
    if (zone_changed_) analysis.facts.distrust_windows();
    if (counts || !analysis.facts.reads.empty()) {
      outbox_.post(std::move(analysis.facts), analysis.duty, analysis.written,
                   std::move(analysis.staged_inputs));
    }
    if (const auto* execute = std::get_if<ast::ExecuteImmediate>(&statement.body))
      run_dynamic(*execute, dynamic);
  }

  void refuse(const ast::Statement& statement, const ast::Unparsed& why) {
    StatementFacts facts{"unknown", statement.source, statement.keyword};
    facts.problem = why.message;
    facts.problem_site = why.where;
    facts.is_syntax_error = why.is_syntax_error;
    outbox_.post(std::move(facts), Duty::kQuery, nullptr, {});
    lose_track();
  }

  void apply(const ast::Reading& reading, StatementAnalysis& analysis) {
    analysis.analyze_reads(reading.query, {&reading.value, 1});
  }

  void apply(const ast::CreateTable& create, StatementAnalysis& analysis) {
    analysis.analyze(create, table_from(create, map_));
  }

  void apply(const ast::AlterTable& alter, StatementAnalysis& /*analysis*/) {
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

  // A procedure can change tables, and the variables that it is handed.
  void apply(const ast::Opaque& call, StatementAnalysis& analysis) {
    analysis.analyze_reads(nullptr, call.arguments);
    for (const ast::Expr* argument : call.arguments) {
      const Variable* variable =
          argument->path.size() == 1 ? script_.variables.find(argument->text) : nullptr;
      if (variable != nullptr)
        script_.variables.assign(script_.variables.unknown(variable->name, variable->value.type));
    }
    script_.forget_rows();
    loads_.lose_track();
  }

  void apply(const ast::Marker& marker, StatementAnalysis& analysis) {
    analysis.analyze_reads(nullptr, marker.conditions);
    switch (marker.kind) {
      case Marker::kBeginTransaction:
      case Marker::kEndTransaction:
        loads_.set_in_transaction(marker.kind == Marker::kBeginTransaction);
        break;
      case Marker::kJump: break;
      case Marker::kNextBranch: next_branch(marker.conditions.empty()); break;
      case Marker::kEnd:
        if (blocks_.size() > floor_ + 1) leave();
        break;
      case Marker::kTemplateTag:
        templated_ = true;
        lose_track();
        break;
      default: enter(marker.kind);
    }
    for (const ast::TypedName& name : marker.variables) {
      const uint64_t identity = mix(hash_name(name.name), script_.statement_number);
      script_.variables.declare({name.name, anchored_point({Anchor::Kind::kInput, identity,
                                                            formatted("`{}`", name.name), name.type})});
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
    if (text && !text->text().empty()) return map_->adopt(std::move(*text)).text();
    analysis.facts.problem = "the text of EXECUTE IMMEDIATE is only known at run time";
    if (dynamic_depth_ == limits::kDynamicDepth || script_.text_built > limits::kDynamicBytes) {
      analysis.facts.problem =
          formatted("EXECUTE IMMEDIATE is past the limit of {} levels, or of {} MiB of built text in a file",
                    limits::kDynamicDepth, limits::kDynamicBytes >> 20);
    }
    analysis.facts.problem_site = execute.sql->source;
    return {};
  }

  void run_dynamic(const ast::ExecuteImmediate& execute, std::string_view text) {
    if (text.empty()) {
      script_.forget_rows();
      loads_.lose_track();
    } else {
      const uint64_t outer_parameters = std::exchange(script_.parameter_set, script_.statement_number);
      ++dynamic_depth_;
      walk(text);
      --dynamic_depth_;
      script_.parameter_set = outer_parameters;
    }
    for (const std::string_view name : execute.into) {
      const Variable* variable = script_.variables.find(name);
      script_.variables.assign(
          script_.variables.unknown(name, variable != nullptr ? variable->value.type : Type::kUnknown));
    }
  }

  std::string_view declarations_end() const {
    const auto takes_declarations = [](const Block& block) {
      return block.kind == Marker::kBegin || block.kind == Marker::kProcedure;
    };
    const Block& block = *std::find_if(blocks_.rbegin(), blocks_.rend(), takes_declarations);
    return block.has_handler ? std::string_view() : block.declarations_end;
  }

  void enter(Marker kind) {
    if (blocks_.size() > 2 * limits::kNesting) return;
    // A loop's later rounds see what its earlier ones did.
    if (kind == Marker::kLoop || kind == Marker::kProcedure) start_afresh();
    blocks_.push_back({kind, loads_.writes()});
    script_.variables.enter_block();
  }

  void next_branch(bool unconditional) {
    Block& block = blocks_.back();
    script_.variables.next_path();
    if (block.kind == Marker::kBranch) {
      block.has_else = unconditional;
      forget_writes_in(block);
    } else {
      // An exception handler may start anywhere in its block.
      block.has_handler = true;
      start_afresh();
    }
  }

  void leave() {
    const Block block = blocks_.back();
    blocks_.pop_back();
    script_.variables.leave_block(block.kind == Marker::kBranch && !block.has_else);
    if (block.kind == Marker::kBranch) forget_writes_in(block);
    if (block.kind == Marker::kLoop || block.kind == Marker::kProcedure || block.has_handler) start_afresh();
  }

  void forget_writes_in(const Block& block) {
    if (loads_.writes() == block.writes_before) return;
    script_.forget_rows();
    loads_.break_path();
  }

  void start_afresh() {
    script_.variables.forget_all();
    script_.forget_rows();
    loads_.break_path();
  }

  void lose_track() {
    start_afresh();
    loads_.lose_track();
  }

  const std::shared_ptr<SourceMap>& map_;
  const AnalysisOptions& options_;
  ScriptState script_;
  LoadTracker loads_;
  Outbox outbox_;
  std::vector<Block> blocks_;
  size_t floor_ = 0;  // the blocks below belong to the script that runs this one
  size_t dynamic_depth_ = 0;
  std::vector<std::string> lifted_names_;
  bool templated_ = false;
  bool zone_changed_ = false;
};

}  // namespace

void analyze_script(std::string_view script, const std::shared_ptr<SourceMap>& map, const Catalog& catalog,
                    const AnalysisOptions& options, const FactsSink& sink) {
  ScriptWalker(map, catalog, options, sink).run(script);
}

}  // namespace prunelint
