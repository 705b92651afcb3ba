#include "analysis/rows/grain.h"

#include <algorithm>
#include <unordered_set>

#include "analysis/names/columns.h"
#include "analysis/names/lineage.h"
#include "analysis/names/locality.h"
#include "analysis/names/resolve.h"
#include "analysis/names/types.h"
#include "analysis/names/vocabulary.h"
#include "analysis/remedies/key_moves.h"
#include "analysis/rows/decided.h"
#include "analysis/windows/conditions.h"
#include "catalog/table_name.h"
#include "text/ascii.h"

namespace prunelint {
namespace {

using ast::Compare;
using ast::Expr;
using SplitStep = SplitKey::Step;

std::optional<Pick> pick_in(Graph& graph, const Expr& test, const Relation& select) {
  if (test.kind != ast::Kind::kCompare) return std::nullopt;
  const size_t side = test[0].kind == ast::Kind::kInteger ? 1 : 0;
  const Compare how = side == 0 ? test.compare : flipped(test.compare);
  const auto [rank, scope] = value_behind(graph, test[side], scope_of(test, select));
  const bool is_rank = same_name(rank->text, "ROW_NUMBER") || same_name(rank->text, "RANK") ||
                       same_name(rank->text, "DENSE_RANK");
  if (rank->over == nullptr || !is_rank || test[1 - side].kind != ast::Kind::kInteger ||
      (how != Compare::kEq && how != Compare::kLe && how != Compare::kLt))
    return std::nullopt;
  const int64_t count = parse_integer(test[1 - side].text).value_or(1) - (how == Compare::kLt ? 1 : 0);
  return Pick{rank, scope->owner, how != Compare::kEq && count > 1};
}

std::vector<std::string> spelled(ast::List<const Expr*> terms) {
  std::vector<std::string> names;
  for (const Expr* term : terms)
    names.push_back(term->kind == ast::Kind::kName ? std::string(term->text) : excerpt(term->source, 40));
  return names;
}

// Walks from the loaded rows down to the first steps that set their grain.
class GrainSearch {
 public:
  GrainSearch(const LoadedRows& loaded, Decided& decided, RowFacts& facts)
      : loaded_(loaded), graph_(loaded.graph()), decided_(decided), facts_(facts) {}

  void visit(Relation& relation, std::vector<Pick> picks, bool is_joined) {
    const Descent descent(graph_);
    if (facts_.split_key || relation.limited || !visited_.insert(&relation).second) return;
    if (relation.kind == Relation::Kind::kScan) check_declared(relation, is_joined);
    if (relation.kind == Relation::Kind::kSet) visit_set(relation, picks, is_joined);
    if (relation.kind != Relation::Kind::kSelect || aggregates_everything(relation)) return;
    decided_.follow_equalities(*relation.scope);
    std::ranges::copy(picks_of(graph_, relation), std::back_inserter(picks));
    if (settles_by_pick(relation, picks, is_joined) || relation.select->distinct) return;
    if (const std::vector<const Expr*> groups = group_keys(*relation.select); !groups.empty()) {
      check_groups(relation, groups, is_joined);
    } else {
      visit_sources(relation, picks, is_joined);
    }
  }

 private:
  void note_grain(std::vector<std::string> grain, bool is_joined) {
    if (facts_.grain.empty() && !is_joined && !has_branched_) facts_.grain = std::move(grain);
  }

  std::vector<const Expr*> undecided(ast::List<const Expr*> terms, const Relation& select) {
    std::vector<const Expr*> finer;
    std::ranges::copy_if(terms, std::back_inserter(finer),
                         [&](const Expr* term) { return !decided_.decides(*term, scope_of(*term, select)); });
    return finer;
  }

  // A key that also rests on such columns may be unique for reasons of its own.
  ColumnList key_columns_beside(ast::List<const Expr*> terms, Relation& select) {
    ColumnList bases;
    for (const Expr* term : terms)
      std::ranges::copy(base_columns(graph_, *term, scope_of(*term, select)), std::back_inserter(bases));
    ColumnList beside;
    // `line.id` is not `basket.id`, although a column whose table cannot be told may be.
    const auto is_beside = [&bases](const Column* base) {
      return std::ranges::none_of(bases, [base](const Column* other) {
        const bool is_unplaced =
            base->owner->kind == Relation::Kind::kOpaque || other->owner->kind == Relation::Kind::kOpaque;
        return base == other || ((is_unplaced || (base->owner->table != nullptr &&
                                                  base->owner->table == other->owner->table)) &&
                                 share_a_column({base}, {other}));
      });
    };
    for (const Column* column : decided_.held_columns_of(select))
      std::ranges::copy_if(base_columns(graph_, *column), std::back_inserter(beside), is_beside);
    return beside;
  }

  static bool is_own_id(const Column* base) {
    return names_the_row(base->name, last_part(base->owner->table_name));
  }

  bool settles_by_pick(Relation& select, const std::vector<Pick>& picks, bool is_joined) {
    std::optional<SplitKey> split;
    bool settles = false;
    for (const Pick& pick : picks) {
      if (pick.select != &select) continue;
      const std::vector<const Expr*> finer = undecided(pick.terms(), select);
      const ColumnList beside = key_columns_beside(pick.terms(), select);
      const bool is_per_key = beside.empty();
      const bool keeps_one = !pick.keeps_ties() && !pick.keeps_several;
      if (keeps_one) note_grain(spelled(pick.terms()), is_joined);
      if (finer.empty() && keeps_one) return true;
      settles = true;
      if (finer.empty() && is_per_key && !pick.terms().empty() && !breaks_ties(pick, select)) {
        split = {pick.keeps_several ? SplitStep::kSeveral : SplitStep::kTies, pick.rank->source};
        // Another reader of the rank would lose its ties too.
        if (select.uses.size() <= 1) split->function = pick.rank->text;
      } else if (!finer.empty() && finer.size() < pick.terms().size() && (is_per_key || !is_joined) &&
                 std::ranges::none_of(beside, is_own_id)) {
        split = {SplitStep::kDedup, pick.rank->source, spelled(finer)};
      }
    }
    if (split && !select.select->distinct) report(std::move(*split), is_joined);
    return settles;
  }

  // Rows that are grouped by the rank's own columns cannot tie, and a long order is meant to settle ties.
  bool breaks_ties(const Pick& pick, Relation& select) const {
    const auto has_own_grain = [this](const Relation* each) {
      return each->select != nullptr
                 ? !each->select->group_by.empty() || each->select->group_by_all || each->select->distinct
                 : each->table != nullptr && each->table != &loaded_.table &&
                       !each->table->facts->keys.empty();
    };
    return !pick.keeps_several &&
           (pick.rank->children.size() > 2 || std::ranges::any_of(relations_under(select), has_own_grain));
  }

  void check_groups(Relation& select, const std::vector<const Expr*>& groups, bool is_joined) {
    note_grain(spelled(groups), is_joined);
    std::vector<const Expr*> finer = undecided(groups, select);
    if (finer.empty() || finer.size() == groups.size() || select.select->having != nullptr ||
        !key_columns_beside(groups, select).empty())
      return;
    // People also group by columns that the key decides, but only in order to select them.
    const auto is_unselected = [&](const Expr* term) {
      const ColumnList own = base_columns(graph_, *term, *select.scope);
      return std::ranges::none_of(item_columns(graph_, select), [&](const Column* item) {
        return share_a_column(own, base_columns(graph_, *item));
      });
    };
    const auto is_time = [&](const Expr* term) {
      return is_temporal(type_of(graph_, *term, *select.scope)) ||
             (term->kind == ast::Kind::kName && is_about_time({}, term->text));
    };
    const auto is_period = [&](const Expr* term) { return term->kind != ast::Kind::kName && is_time(term); };
    const bool key_is_a_time = std::ranges::all_of(
        groups, [&](const Expr* term) { return is_time(term) || std::ranges::count(finer, term) > 0; });
    const bool is_sure =
        std::ranges::any_of(finer, is_unselected) ||
        (key_is_a_time && !std::ranges::all_of(finer, is_time)) ||
        (finer.size() == 1 && is_period(finer[0]) && std::ranges::count_if(groups, is_time) == 1);
    if (!is_sure && finer.size() > 1) return;
    const ast::List<const Expr*> written = select.select->group_by;
    report({SplitStep::kGroup,
            written.empty() ? finer[0]->source : spanning(written.front()->source, written.back()->source),
            spelled(finer),
            {},
            false,
            !is_sure},
           is_joined);
  }

  void check_declared(Relation& scan, bool is_joined) {
    const ColumnList held = decided_.held_columns_of(scan);
    std::optional<SplitKey> split;
    for (const std::vector<std::string>& key : scan.table->facts->keys) {
      note_grain(key, is_joined);
      std::vector<std::string> finer = key;
      std::erase_if(finer, [this](const std::string& name) { return decided_.holds_name(name); });
      if (finer.empty()) return;
      const auto is_in_key = [&key](const Column* column) {
        return std::ranges::any_of(
            key, [column](const std::string& name) { return same_name(name, column->name); });
      };
      if (finer.size() < key.size() && !held.empty() && std::ranges::all_of(held, is_in_key))
        split = {SplitStep::kDeclared, scan.name_span, std::move(finer), std::string(scan.table_name)};
    }
    if (split) report(std::move(*split), is_joined);
  }

  // A test that is not followed may well leave one row of several, as `is_current` or a range of dates does.
  bool is_narrowed(const Source& source, const Relation& select, bool is_lookup) {
    return std::ranges::any_of(conditions_of(*select.scope), [&](const Expr* test) {
      const bool is_a_start = test->kind == ast::Kind::kCompare &&
                              (test->compare == Compare::kGt || test->compare == Compare::kGe) &&
                              !(*test)[1].traits.name && !test->traits.query &&
                              is_temporal(type_of(graph_, (*test)[1], *select.scope));
      const bool is_followed = (test->kind == ast::Kind::kIsNull && test->negated) ||
                               (!is_lookup && is_a_start) || pick_in(graph_, *test, select) ||
                               (!is_lookup && !time_filters_in(loaded_.context, test, *select.scope).empty());
      std::vector<ColumnRef> named;
      collect_columns(graph_, *test, *select.scope, named);
      const bool is_about_it = std::ranges::any_of(named, [&](const ColumnRef& ref) {
        return ref.source == &source || ref.source == select.scope->unplaced;
      });
      return test->traits.hole ||
             (!is_followed && is_about_it && (test->traits.query || !decided_.decides(*test, *select.scope)));
    });
  }

  void visit_sources(Relation& select, const std::vector<Pick>& picks, bool is_joined) {
    if (select.select->qualify != nullptr) return;
    for (const Source* source : select.scope->sources) {
      const bool is_lookup = source->index > 0;
      Relation& input = *source->relation;
      if (is_narrowed(*source, select, is_lookup)) continue;
      if (input.kind != Relation::Kind::kUnnest) {
        visit(input, picks, is_joined || is_lookup);
      } else if (is_lookup && !is_joined && input.array != nullptr &&
                 !decided_.may_hold_an_element(*select.scope)) {
        report({SplitStep::kUnnest, input.array->source}, false);
      }
    }
  }

  // The table of a branch that takes plain rows by a start on time, and the column that it tests.
  std::pair<const KnownTable*, std::string_view> windowed_read(const Relation& branch) const {
    const ast::Select* select = branch.select;
    if (select == nullptr || branch.scope->sources.size() != 1 || !select->group_by.empty() ||
        conjuncts(select->where).size() != 1)
      return {};
    const std::vector<TimeFilter>& filters = time_filters(loaded_.context, *branch.scope);
    if (filters.size() != 1 || !filters[0].window.has_lower_bound()) return {};
    return {branch.scope->sources[0]->relation->table, filters[0].column.column->name};
  }

  void visit_set(Relation& set, const std::vector<Pick>& picks, bool is_joined) {
    if (set.operands.size() > 1 &&
        (set.query->set_operator != ast::SetOperator::kUnion || !set.query->keeps_copies))
      return;
    has_branched_ = has_branched_ || set.operands.size() > 1;
    const auto is_alike = [this](const Column* key, size_t first, size_t second) {
      const Column* a = key->branches[first];
      const Column* b = key->branches[second];
      return a != nullptr && b != nullptr && origin_of(graph_, *a).is_base() &&
             origin_of(graph_, *b).is_base() &&
             same_name(origin_of(graph_, *a).name, origin_of(graph_, *b).name);
    };
    const ColumnList keys = decided_.held_columns_of(set);
    for (size_t next = 1; next < set.operands.size() && !keys.empty(); ++next) {
      const auto [table, column] = windowed_read(*set.operands[next - 1]);
      const auto [other_table, other_column] = windowed_read(*set.operands[next]);
      if (table != nullptr && table == other_table && !same_name(column, other_column) &&
          std::ranges::all_of(keys, [&](const Column* key) { return is_alike(key, next - 1, next); }))
        report({SplitStep::kUnion, set.operands[next]->select->where->source}, is_joined);
    }
    for (Relation* operand : set.operands) visit(*operand, picks, is_joined);
  }

  void report(SplitKey split, bool is_joined) {
    split.is_joined = is_joined;
    if (!facts_.split_key) facts_.split_key = std::move(split);
  }

  const LoadedRows& loaded_;
  Graph& graph_;
  Decided& decided_;
  RowFacts& facts_;
  std::unordered_set<const Relation*> visited_;
  bool has_branched_ = false;
};

}  // namespace

bool Pick::keeps_ties() const { return !same_name(rank->text, "ROW_NUMBER"); }

ast::List<const Expr*> Pick::terms() const { return partition_keys(*rank->over, *select->select); }

std::vector<Pick> picks_of(Graph& graph, const Relation& select) {
  std::vector<Pick> picks;
  std::vector<const Expr*> tests = conditions_of(*select.scope);
  std::ranges::copy(conjuncts(select.select->qualify), std::back_inserter(tests));
  for (const Expr* test : tests) {
    if (const std::optional<Pick> pick = pick_in(graph, *test, select)) picks.push_back(*pick);
  }
  return picks;
}

void compare_grain_with_key(const LoadedRows& loaded, RowFacts& facts) {
  Decided decided(loaded.graph());
  // Whatever else ON or a WHEN clause asks of the source may tell its rows apart.
  decided.hold(*loaded.statement.scope->where, *loaded.statement.scope);
  bool updates = false;
  for (const ast::MergeClause& clause : loaded.statement.merge->clauses) {
    if (clause.when != ast::MergeClause::When::kMatched || clause.action != ast::MergeClause::Action::kUpdate)
      continue;
    updates = true;
    if (clause.condition != nullptr && clause.condition->kind == ast::Kind::kCompare &&
        clause.condition->compare == Compare::kEq)
      decided.hold(*clause.condition, *loaded.statement.matched_scope);
  }
  GrainSearch(loaded, decided, facts).visit(loaded.rows, {}, false);
  // Without an UPDATE, a match on part of the grain is a way to skip what has been loaded.
  if (!updates || decided.is_in_doubt()) facts.split_key.reset();
}

}  // namespace prunelint
