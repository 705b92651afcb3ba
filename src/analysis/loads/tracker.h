// Follows the writes of a script, so that a DELETE is compared with the INSERT that it makes room for.
#pragma once

#include <memory>
#include <optional>
#include <unordered_map>

#include "analysis/facts/facts.h"
#include "analysis/feeds/erasure.h"
#include "analysis/feeds/feed.h"
#include "analysis/feeds/inputs.h"

namespace prunelint {

class LoadTracker {
 public:
  LoadTracker(ScriptState& script, const AnalysisOptions& options)
      : script_(script), now_(options.now), schedule_(options.schedule.get()) {}

  // `keyword` is empty for a table that was made empty rather than emptied.
  void erased(KnownTable& table, Erasure erasure, std::string_view keyword);
  void read(const KnownTable& table) { histories_[&table].guarded = true; }
  enum class Update : uint8_t { kNone, kChangesValues, kClosesVersions };
  void updated(KnownTable& table, Update update = Update::kNone);

  struct Outcome {
    std::unique_ptr<Load> load = std::make_unique<Load>();
    bool rebuilds = false;  // the table was empty before
    std::optional<ColumnWindow> expired;
    bool follows_delete = false;
    bool only_appends = false;
    bool is_guarded = false;  // The script has read the table before.
    std::optional<ListedErasure> cleared_by_batch;
    std::optional<TargetWindow> synced;  // A keyed MERGE deletes the unmatched rows of this window.
    bool is_whole_table = false;         // The statement itself deletes every stored row.
    std::optional<TargetWindow> replaced;
    Update follows_update = Update::kNone;
    bool follows_insert = false;  // an earlier insert shares the room that a DELETE made
  };

  // A null feed is INSERT ... VALUES.
  Outcome inserted(Context& context, KnownTable& table, const InsertedValues* feed);
  Outcome merged(Context& context, KnownTable& table, const InsertedValues& feed, const Relation& merge,
                 const Source& target);
  void created(Context& context, KnownTable& table, const InsertedValues* feed, std::string_view query);

  void set_in_transaction(bool inside) { in_transaction_ = inside; }
  // What follows is not on one path with what came before.
  void break_path() { ++path_; }
  // Code that was not analysed may have deleted anything.
  void lose_track();
  bool is_in_transaction() const { return in_transaction_; }
  size_t writes() const { return writes_; }

 private:
  struct History {
    std::optional<TargetWindow> erased;
    std::optional<ListedErasure> listed;
    size_t path = 0;
    bool empty = false;
    bool guarded = false;  // a delete or a read may be there to keep an append from repeating rows
    bool refilled = false;
    bool deleting = false;  // there has been a delete since the last insert
    Update update = Update::kNone;
    std::string_view exposed_by;
    std::optional<ColumnWindow> expired;  // A retention has dropped these rows.
  };

  History& history_of(const KnownTable& table);
  History refill(const KnownTable& table, Outcome& outcome);
  Outcome add_rows(const LoadContext& loading, KnownTable& table, const Inputs& inputs, bool appends);
  void stage(Context& context, KnownTable& table, const InsertedValues& feed, const Inputs& inputs);

  ScriptState& script_;
  Micros now_;
  const Schedule* schedule_;
  std::unordered_map<const KnownTable*, History> histories_;
  size_t path_ = 0;
  size_t writes_ = 0;
  bool in_transaction_ = false;
  bool lost_track_ = false;
};

}  // namespace prunelint
