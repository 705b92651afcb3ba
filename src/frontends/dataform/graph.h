// A project's actions, from running its source or from `dataform compile --json`.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "frontends/dataform/sources.h"
#include "frontends/framework.h"

namespace prunelint::dataform {

inline constexpr std::string_view kGraphHint = "pass the output of `dataform compile --json` instead";

struct Action {
  enum class Kind : uint8_t { kIncremental, kTable, kView, kOperations, kOther };

  Kind kind = Kind::kOther;
  const DataNode* config = nullptr;       // It has the form that the compiled graph uses.
  const DataNode* texts = nullptr;        // The action's SQL, or null if it is not checked.
  const DataNode* later_texts = nullptr;  // Its SQL under a second clock, if the project reads the time.
  const DataNode* later_config = nullptr;

  // These locate the definition. In JavaScript it is the call of `publish`, which may be in an include.
  const Source* source = nullptr;
  std::string_view call;
  bool shares_call = false;  // The same call defines other actions too, as in a loop.

  // The tables that it declares. Copies share them.
  std::shared_ptr<const Lazy<std::vector<TablePtr>>> tables = std::make_shared<Lazy<std::vector<TablePtr>>>();

  const DataNode& option(std::string_view key) const { return (*config)["bigquery"][key]; }
  const std::string& name() const { return (*config)["target"]["name"].text; }
  const std::string& file() const { return (*config)["fileName"].text; }
  bool requires_partition_filter() const;
  bool follows_schema_changes() const;
  // Returns the table's dotted name, without backticks.
  std::string target() const;
};

struct Failure {
  std::string relative;  // the file that was being run
  SourcePtr file;        // The file that the report shows.
  Problem problem;
};

struct Graph {
  std::vector<Action> actions;
  // It holds the config of all that `ref` can find, declarations included, by file.
  std::shared_ptr<std::multimap<std::string_view, const DataNode*>> names =
      std::make_shared<std::multimap<std::string_view, const DataNode*>>();
  std::set<std::string, std::less<>> tested;  // Unit tests name these actions.
  std::vector<Failure> failures;
  std::set<std::string, std::less<>> includes;  // The names that a config block knows them by.
  bool is_from_source = true;
  std::vector<std::shared_ptr<const Document>> documents;
};

Action::Kind kind_named(std::string_view type);

// What a run of a whole project gave, with all that it depends on.
struct Evaluation {
  std::string settings;
  std::vector<std::string> scripts;
  SourceTable sources;
  Graph graph;
};

Evaluation run_project(const Sources& sources, const FrameworkOptions& options);

// Runs only the SQLX files that have changed since `earlier`, which must outlive the graph. It gives nothing
// if a change may reach other files.
std::optional<Graph> run_changes(const Sources& sources, const FrameworkOptions& options,
                                 const Evaluation& earlier);

// Throws InputError.
std::shared_ptr<const Document> read_compiled_graph(const Files& files, const std::string& path);
Graph graph_from(const Sources& sources, std::shared_ptr<const Document> compiled);

}  // namespace prunelint::dataform
