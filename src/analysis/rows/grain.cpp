#include <algorithm>

#include "analysis/names/hints.h"
#include "analysis/names/lineage.h"
#include "analysis/names/resolve.h"
#include "analysis/names/types.h"
#include "analysis/names/upstream.h"
#include "analysis/plan/dependencies.h"
#include "analysis/rows/describe.h"
#include "text/ascii.h"

// Finds the step that leaves a MERGE's source with several rows for one key.
namespace prunelint {
namespace {

using plan::Node;
using plan::Operand;
using plan::Operands;
using plan::Term;
using plan::Terms;
using SplitStep = SplitKey::Step;

std::vector<std::string> spelled(const Operands& operands) {
  std::vector<std::string> names;
  for (const Operand& each : operands)
    names.push_back(each.expr->kind == ast::Kind::kName ? std::string(each.expr->text)
                                                        : excerpt(each.expr->source, 40));
  return names;
}

// `line.id` is not `basket.id`, although a column whose table cannot be told may be.
bool may_be_one_column(const Term* a, const Term* b) {
  const bool may_share_a_table =
      a->origin == nullptr || b->origin == nullptr ||
      (a->column->owner->table != nullptr && a->column->owner->table == b->column->owner->table);
  return a == b || (may_share_a_table && share_a_column({a->column}, {b->column}));
}

bool comes_from(const Term& term, const Node& step) {
  return std::ranges::any_of(plan::terms_behind({&term}), [&step](const Term* part) {
    return part->origin != nullptr ? part->origin == &step || part->origin->lies_under(step)
                                   : part->kind == Term::Kind::kColumn;
  });
}

// `UNNEST([total * 2])` only gives a value a name, and an array that is built with a LIMIT is most often the
// first row.
bool holds_one_element(const Term& array) {
  const ast::Expr* value = array.expr;
  return value != nullptr &&
         ((value->kind == ast::Kind::kArray && value->children.size() <= 1) || value->is_limited ||
          (value->query != nullptr && value->query->limit != nullptr));
}

// Walks from the loaded rows down to the first steps that set their grain.
class GrainSearch {
 public:
  GrainSearch(const LoadedRows& loaded, const Terms& asked, plan::Dependencies& key, Load& load)
      : loaded_(loaded),
        graph_(loaded.graph()),
        asked_(asked),
        key_(key),
        load_(load),
        time_tests_(loaded.time_tests()) {}

  void visit(const Node& node, bool is_joined) {
    if (load_.split_key) return;
    const Descent descent(graph_);
    const Node* step = &node;
    while (step->as<plan::Filter>() != nullptr || step->as<plan::Analytic>() != nullptr)
      step = step->inputs[0];
    std::optional<SplitKey> split;
    if (step->as<plan::Scan>() != nullptr) split = in_declared_key(*step, is_joined);
    if (step->as<plan::Aggregate>() != nullptr) split = in_group(*step, is_joined);
    if (step->as<plan::TopPerGroup>() != nullptr) split = in_pick(*step, is_joined);
    if (step->as<plan::Union>() != nullptr) visit_union(*step, is_joined);
    if (step->as<plan::Join>() != nullptr) visit_join(*step, is_joined);
    if (split) report(std::move(*split), *step, is_joined);
  }

 private:
  void note_grain(std::vector<std::string> grain, bool is_joined) {
    if (load_.grain.empty() && !is_joined && !has_branched_) load_.grain = std::move(grain);
  }

  // With `PARTITION BY basket_id, sku` under the key `(basket_id, line_id)`, `line_id` may make the key
  // unique by itself.
  Terms key_columns_beside(const Node& step) const {
    const Terms own = plan::columns_behind(plan::terms_of(*step.keys()));
    Terms beside = key_.columns_held_at(step);
    std::erase_if(beside, [&own](const Term* column) {
      return std::ranges::any_of(own,
                                 [column](const Term* other) { return may_be_one_column(column, other); });
    });
    return beside;
  }

  std::optional<SplitKey> in_pick(const Node& step, bool is_joined) {
    const plan::TopPerGroup& pick = *step.as<plan::TopPerGroup>();
    const plan::Analytic& window = pick.window;
    const Operands finer = key_.undecided(window.keys, step);
    const Terms beside = key_columns_beside(step);
    if (pick.keeps_one()) note_grain(spelled(window.keys), is_joined);
    if (!finer.empty()) {
      if (finer.size() == window.keys.size() || (is_joined && !beside.empty())) return std::nullopt;
      // A test that passes each night shows that the other columns tell the rows apart.
      const bool may_hold_own_id =
          (!beside.empty() && load_.key.empty()) ||
          std::ranges::any_of(beside, [](const Term* each) { return hints_at_own_id(*each->column); });
      return SplitKey{.step = SplitStep::kDedup,
                      .at = window.call.expr->source,
                      .finer = spelled(finer),
                      .basis = may_hold_own_id ? Basis::kUnknown : Basis::kShown};
    }
    if (pick.keeps_one() || !beside.empty() || window.keys.empty() ||
        (!pick.keeps_several && breaks_ties(step)))
      return std::nullopt;
    SplitKey split{pick.keeps_several ? SplitStep::kSeveral : SplitStep::kTies, window.call.expr->source};
    // Another reader of the rank would lose its ties too.
    if (step.written_in->uses.size() <= 1 && window.call.expr->function.builtin == Builtin::kRank)
      split.function = window.call.expr->text;
    return split;
  }

  // Rows that are grouped by the rank's own columns cannot tie, and a long order is meant to settle ties.
  bool breaks_ties(const Node& step) const {
    const auto has_own_grain = [&](const Node& each) {
      const KnownTable* table =
          each.as<plan::Scan>() != nullptr ? each.as<plan::Scan>()->table->table : nullptr;
      return (each.as<plan::Aggregate>() != nullptr ||
              (table != nullptr && table != &loaded_.table && !table->facts->keys.empty())) &&
             each.lies_under(step);
    };
    return step.window()->order.size() > 2 || std::ranges::any_of(loaded_.plan().nodes(), has_own_grain);
  }

  bool is_a_time(const Operand& key) const {
    return is_temporal(type_of(graph_, *key.expr, *key.scope)) ||
           (key.expr->kind == ast::Kind::kName && hints_at_a_time(key.expr->text));
  }

  // People also group by columns that the key decides, as in `GROUP BY id, name`, but only in order to select
  // them.
  bool splits_for_sure(const Node& step, const Operands& finer) const {
    const Operands& keys = *step.keys();
    const auto is_unselected = [&](const Operand& key) {
      const ColumnList own = base_columns(graph_, *key.expr, *key.scope);
      return std::ranges::none_of(step.written_in->select->items, [&](const ast::SelectItem& item) {
        return item.star || share_a_column(own, base_columns(graph_, *item.value, *key.scope));
      });
    };
    const auto is_time = [this](const Operand& key) { return is_a_time(key); };
    const auto times = std::ranges::count_if(keys, is_time);
    const auto finer_times = std::ranges::count_if(finer, is_time);
    const bool key_is_a_time = times - finer_times == std::ssize(keys) - std::ssize(finer);
    const bool is_split_by_period =
        finer.size() == 1 && times == 1 && finer_times == 1 && finer[0].term->kind == Term::Kind::kComputed;
    // With no figure, it may only be there to drop exact copies.
    const bool has_figures = !step.as<plan::Aggregate>()->figures.empty();
    return std::ranges::any_of(finer, is_unselected) ||
           (has_figures && ((key_is_a_time && finer_times < std::ssize(finer)) || is_split_by_period));
  }

  // `GROUP BY store_sk, day` and then `JOIN stores USING (store_sk)`: the key may hold the store's own name.
  bool is_joined_on(const Node& step, const Operands& finer) const {
    return step.reader != nullptr && std::ranges::all_of(finer, [this](const Operand& key) {
             return !loaded_.plan().equals_of(*key.term).empty();
           });
  }

  std::optional<SplitKey> in_group(const Node& step, bool is_joined) {
    const plan::Aggregate& group = *step.as<plan::Aggregate>();
    Operands keys = group.keys;
    std::erase_if(keys, [](const Operand& key) { return key.term->kind == Term::Kind::kFixed; });
    note_grain(spelled(keys), is_joined);
    Operands finer = key_.undecided(keys, step);
    if (finer.size() == keys.size() || (!finer.empty() && !key_columns_beside(step).empty()))
      return std::nullopt;
    std::erase_if(finer, [this](const Operand& key) {
      return key.term->kind == Term::Kind::kColumn && upstream_of(graph_, *key.term->column).is_literal;
    });
    if (finer.empty()) return std::nullopt;
    const bool is_sure = splits_for_sure(step, finer) && !is_joined_on(step, finer);
    if (!is_sure && finer.size() > 1) return std::nullopt;
    return SplitKey{.step = SplitStep::kGroup,
                    .at = group.source.empty() ? finer[0].expr->source : group.source,
                    .finer = spelled(finer),
                    .basis = is_sure ? Basis::kShown : Basis::kUnknown};
  }

  // A daily table that is joined, such as one of rates, often has a column in its key with only one value.
  std::optional<SplitKey> in_declared_key(const Node& step, bool is_joined) {
    const Relation& scan = *step.as<plan::Scan>()->table;
    Terms held = key_.columns_held_at(step);
    std::erase_if(held, [](const Term* column) { return column->origin == nullptr; });
    std::optional<SplitKey> split;
    for (const std::vector<std::string>& key : scan.table->facts->keys) {
      note_grain(key, is_joined);
      std::vector<std::string> finer = key;
      std::erase_if(finer, [this](const std::string& name) { return key_.holds_column(name); });
      if (finer.empty()) return std::nullopt;
      const auto is_in_key = [&key](const Term* each) {
        return std::ranges::any_of(
            key, [each](const std::string& name) { return same_name(name, each->column->name); });
      };
      if (finer.size() < key.size() && !held.empty() && std::ranges::all_of(held, is_in_key))
        split = {.step = SplitStep::kDeclared,
                 .at = scan.name_span,
                 .finer = std::move(finer),
                 .table = std::string(scan.table_name),
                 .basis = is_joined && std::ranges::any_of(key, hints_at_a_time) ? Basis::kUnknown
                                                                                 : Basis::kShown};
    }
    return split;
  }

  void visit_join(const Node& join, bool is_joined) {
    visit(*join.inputs[0], is_joined);
    const Node& joined = *join.inputs[1];
    const auto* unnest = joined.as<plan::Unnest>();
    if (unnest == nullptr) return visit(joined, true);
    // The fields of an element that has no alias look like columns of the table.
    if (is_joined || unnest->array == nullptr || !unnest->has_alias || holds_one_element(*unnest->elements))
      return;
    const auto is_of_an_element = [&join](const Term* column) {
      return column->origin == nullptr || (column->origin->as<plan::Unnest>() != nullptr &&
                                           column->origin->reader->written_in == join.written_in);
    };
    // `WHERE param.key = 'page'` or `WHERE place = 0` picks one element.
    const auto tests_an_element = [&](const Node& node) {
      return std::ranges::any_of(node.tests(), [&](const plan::Test& test) {
        const Terms columns = plan::columns_behind({test.core.term});
        return test.core.expr->kind != ast::Kind::kIsNull &&
               std::ranges::any_of(columns, [&](const Term* each) {
                 return each->origin != nullptr && is_of_an_element(each);
               });
      });
    };
    if (std::ranges::none_of(key_.columns_held_at(loaded_.plan().top()), is_of_an_element) &&
        std::ranges::none_of(loaded_.plan().nodes(), tests_an_element))
      report({SplitStep::kUnnest, unnest->array->source}, joined, false);
  }

  // The test of a branch that takes a table's plain rows by nothing but a start on time.
  const TimeTest* only_start_of(const Node& branch) const {
    const auto found = std::ranges::find(time_tests_, &branch, &TimeTest::node);
    const bool is_plain = found != time_tests_.end() && found->from() != nullptr &&
                          branch.as<plan::Filter>() != nullptr &&
                          branch.inputs[0]->as<plan::Scan>() != nullptr;
    return is_plain ? &*found : nullptr;
  }

  void visit_union(const Node& step, bool is_joined) {
    if (!step.as<plan::Union>()->keeps_copies) return;
    has_branched_ = true;
    for (size_t next = 1; next < step.inputs.size(); ++next) {
      const TimeTest* first = only_start_of(*step.inputs[next - 1]);
      const TimeTest* second = only_start_of(*step.inputs[next]);
      if (first == nullptr || second == nullptr || same_name(first->name, second->name)) continue;
      const Terms key = key_.columns_held_at(*first->node);
      if (!key.empty() && std::ranges::equal(key, key_.columns_held_at(*second->node), may_be_one_column) &&
          !is_told_apart(next))
        report({SplitStep::kUnion, second->test->source}, step, is_joined);
    }
    for (const Node* branch : step.inputs) visit(*branch, is_joined);
  }

  // A key with `'created' AS event` in one branch and `'closed'` in the next has other values in each.
  bool is_told_apart(size_t branch) const {
    const Terms parts = plan::terms_behind(asked_);
    return std::ranges::any_of(parts, [branch](const Term* part) {
      return part->kind == Term::Kind::kMerged && branch < part->inputs.size() &&
             part->inputs[branch]->kind != Term::Kind::kColumn;
    });
  }

  // `is_current`, or `day BETWEEN valid_from AND valid_to`, may well leave one row of several. `amount > 0`
  // does not.
  bool may_single_out(const plan::Test& test, const Node& at, const Node& step, bool is_joined) {
    const ast::Expr& core = *test.core.expr;
    const bool is_on_time = std::ranges::count(time_tests_, test.written, &TimeTest::test) > 0;
    if (is_on_time && !is_joined) return false;
    if (core.traits.hole) return true;
    if (std::ranges::count(plan::terms_behind({test.core.term}), Term::Kind::kAnalytic, &Term::kind) > 0 &&
        (at.as<plan::Filter>() != nullptr || comes_from(*test.core.term, step)))
      return true;
    if (!comes_from(*test.core.term, step) || (core.kind == ast::Kind::kIsNull && test.is_negated))
      return false;
    const Terms& operands = test.core.term->inputs;
    if (core.kind == ast::Kind::kInQuery) return !key_.decides(*operands[0], at);
    const bool lists_values =
        core.kind == ast::Kind::kBetween || core.kind == ast::Kind::kInList || core.kind == ast::Kind::kLike;
    if (lists_values && !is_on_time &&
        std::ranges::count(operands, Term::Kind::kFixed, &Term::kind) + 1 == std::ssize(operands))
      return false;
    if (!test.comparison) return core.traits.query || !key_.decides(*test.core.term, at);
    const auto& [left, how, right] = *test.comparison;
    if (left.expr->kind == ast::Kind::kBool || right.expr->kind == ast::Kind::kBool || core.traits.query)
      return true;
    const bool is_against_a_value =
        left.term->kind == Term::Kind::kFixed || right.term->kind == Term::Kind::kFixed;
    return (is_on_time || !is_against_a_value) && !key_.decides(*test.core.term, at);
  }

  void report(SplitKey split, const Node& step, bool is_joined) {
    for (const Node* below = &step; below->reader != nullptr; below = below->reader) {
      const Node* above = below->reader;
      // The ON of an outer join takes no row from the side that is kept.
      if (above->as<plan::Join>() != nullptr && below == above->inputs[0]) continue;
      if (std::ranges::any_of(above->tests(), [&](const plan::Test& test) {
            return may_single_out(test, *above, step, is_joined);
          }))
        return;
    }
    split.is_joined = is_joined;
    if (!load_.split_key) load_.split_key = std::move(split);
  }

  const LoadedRows& loaded_;
  Graph& graph_;
  const Terms& asked_;
  plan::Dependencies& key_;
  Load& load_;
  const std::vector<TimeTest>& time_tests_;
  bool has_branched_ = false;
};

Terms asked_by_match(const LoadedRows& loaded) {
  plan::Plan& plan = loaded.plan();
  // Whatever else ON or a WHEN clause asks of the source may tell its rows apart.
  Terms asked;
  for (const ast::Expr* test : conjuncts(loaded.statement.scope->where))
    asked.push_back(&plan.term_of(*test, *loaded.statement.scope));
  for (const ast::MergeClause& clause : loaded.statement.merge->clauses) {
    if (clause.when != ast::MergeClause::When::kMatched || clause.action != ast::MergeClause::Action::kUpdate)
      continue;
    if (clause.condition != nullptr && equality_in(*clause.condition) != nullptr)
      asked.push_back(&plan.term_of(*clause.condition, *loaded.statement.matched_scope));
  }
  // A bound on the target is no part of the key, whatever placeholders it has.
  const auto is_of_rows = [](const Term* part) {
    return part->kind != Term::Kind::kFixed && part->kind != Term::Kind::kComputed &&
           part->kind != Term::Kind::kHidden;
  };
  std::erase_if(asked, [&](const Term* test) {
    return test->expr != nullptr && equality_in(*test->expr) == nullptr &&
           std::ranges::none_of(plan::terms_behind({test}), is_of_rows);
  });
  return asked;
}

void compare_grain_with(const LoadedRows& loaded, const Terms& asked, Load& load) {
  plan::Dependencies key(loaded.plan(), asked, plan::Dependencies::Equalities::kOfDecidedTerms);
  if (!key.is_in_doubt() || !load.key.empty())
    GrainSearch(loaded, asked, key, load).visit(loaded.plan().top(), false);
  if (key.is_in_doubt()) load.split_key.reset();
}

}  // namespace

void compare_grain_with_key(const LoadedRows& loaded, Load& load) {
  const auto compare_with_columns = [&](const std::vector<std::string>& names) {
    Terms columns;
    for (const std::string& name : names) columns.push_back(loaded.stored_term(name));
    if (std::ranges::count(columns, nullptr) == 0) compare_grain_with(loaded, columns, load);
  };
  load.updates_matches =
      !load.key.empty() &&
      std::ranges::count(
          loaded.statement.merge->clauses,
          std::pair(ast::MergeClause::When::kMatched, ast::MergeClause::Action::kUpdate),
          [](const ast::MergeClause& clause) { return std::pair(clause.when, clause.action); }) > 0;
  if (!load.key.empty()) return compare_grain_with(loaded, asked_by_match(loaded), load);
  if (!load.absent_key.empty()) return compare_with_columns(load.absent_key);
  if (!load.tested_key.empty()) compare_with_columns(load.tested_key);
}

}  // namespace prunelint
