// Runs a project's files against api.js, in Dataform's order.
#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "data/json.h"
#include "frontends/dataform/frontend.h"
#include "frontends/dataform/graph.h"
#include "frontends/dataform/sandbox.h"
#include "frontends/jinja/template.h"
#include "text/ascii.h"
#include "text/format.h"
#include "text/input_limits.h"

namespace prunelint::dataform {
namespace {

// The two clocks differ in every part of the date and the time, and in the day of the week.
constexpr int64_t kFirstClock = 1'931'231'843'117;   // 2031-03-14 05:17:23
constexpr int64_t kSecondClock = 2'137'682'571'482;  // 2037-09-27 16:42:51
// The timeout shrinks after a few, so that many files that never finish do not add up to minutes.
constexpr size_t kTimeoutsAtFullPatience = 3;
constexpr size_t kShortPatience = limits::kScriptMilliseconds / 10;

// This is thrown when a step has exhausted the sandbox. The run starts again without that step.
struct Restart {};

constexpr std::string_view kIncludes = "includes/";

// The includes, and then the definitions.
std::vector<std::string> scripts_of(const Sources& sources) {
  std::vector<std::string> scripts;
  for (const std::string& name : sources.files.files_below(sources.root + "includes")) {
    if (name.ends_with(".js") && name.find('/') == std::string::npos) scripts.push_back("includes/" + name);
  }
  for (const std::string& below : sources.files.files_below(sources.root + "definitions")) {
    if (below.ends_with(".js") || below.ends_with(".sqlx") || ("/" + below).ends_with("/actions.yaml"))
      scripts.push_back("definitions/" + below);
  }
  return scripts;
}

constexpr std::string_view kSyntaxError = "SyntaxError: ";

// Whether the engine could not parse the file at a place that its author wrote.
bool is_syntax_slip(const Sandbox::Reply& reply, const Sources::Place& place) {
  // An error of `JSON.parse` or `eval` has a frame of its own above the file's.
  if (!reply.error.starts_with(kSyntaxError) || reply.error.ends_with("stack overflow") || place.at.empty() ||
      !trim(reply.stack).starts_with("at " + place.source->relative + ":"))
    return false;
  // Another tool may fill in `schema: {{ dataset }}` before Dataform gets the file.
  const SourceFile& file = *place.source->file;
  const size_t offset = span_in(place.at, file.text()).begin;
  const size_t start = file.text().rfind('\n', offset) + 1;
  return !jinja::has_markup(file.text().substr(start, file.text().find('\n', offset) - start));
}

// The part of a project that a run is about.
struct Focus {
  Words files;
  // Each line is a JSON pair: the name of an action, and the file that is left out of the run until `ref`
  // needs it.
  std::string left_out;
};

class ProjectRun {
 public:
  ProjectRun(const Sources& sources, std::string settings, const std::vector<std::string>& scripts,
             Focus focus = {})
      : sources_(sources), settings_(std::move(settings)), focus_(std::move(focus)) {
    for (const std::string& path : scripts)
      (path.starts_with(kIncludes) ? includes_ : definitions_).push_back(path);
  }

  Graph run() {
    Graph graph = run_under(kFirstClock);
    if (!reads_clock_) return graph;
    const Graph later = run_under(kSecondClock);
    // A name may come from the clock too, so actions are paired by their order in their file.
    std::map<std::string_view, std::vector<const Action*>> by_file;
    for (auto action = later.actions.rbegin(); action != later.actions.rend(); ++action)
      by_file[action->file()].push_back(&*action);
    for (Action& action : graph.actions) {
      std::vector<const Action*>& twins = by_file[action.file()];
      if (twins.empty()) continue;
      action.later_texts = twins.back()->texts;
      action.later_config = twins.back()->config;
      twins.pop_back();
    }
    graph.documents.insert(graph.documents.end(), later.documents.begin(), later.documents.end());
    return graph;
  }

 private:
  Graph run_under(int64_t clock) {
    while (true) {
      try {
        graph_ = {};
        Sandbox sandbox([this](const std::string& path) { return sources_.module_code(path); });
        run_steps(sandbox, clock);
        return std::move(graph_);
      } catch (const Restart&) {
        continue;
      } catch (const LimitExceeded& limit) {
        graph_.actions.clear();
        reads_clock_ = false;
        fail(std::string(kSettingsFile), {{}, limit.what()});
        return std::move(graph_);
      }
    }
  }

  void run_steps(Sandbox& sandbox, int64_t clock) {
    const std::string whole(kSettingsFile);
    step(sandbox, "start",
         formatted(R"({{"clock": {}, "mostActions": {}, {}}})", clock, limits::kScriptActions, settings_),
         whole);
    for (const std::string& path : includes_) {
      graph_.includes.emplace(path.substr(9, path.size() - 12));
      step(sandbox, "include", path, path);
    }
    step(sandbox, "shareIncludes", "", whole);
    for (const std::string& path : definitions_) {
      const Source& source = sources_.at(path);
      const std::optional<Problem>& problem =
          source.sqlx ? source.sqlx->problem : (source.yaml ? source.yaml->problem : std::nullopt);
      if (problem) graph_.failures.push_back({path, source.file, *problem});
      if (!problem) step(sandbox, "define", path, path);
    }
    const DataNode* listed = data_in(step(sandbox, "list", focus_.left_out, whole), whole);
    if (listed != nullptr && listed->kind != DataNode::Kind::kList)
      fail(whole, {{}, "a script has changed how arrays become JSON"});
    for (size_t index = 0; listed != nullptr && index < listed->items.size(); ++index)
      add_action(sandbox, *listed->items[index], index);
    reads_clock_ = step(sandbox, "readsClock", "", whole) == "true";

    std::map<const char*, size_t> calls;
    for (const Action& action : graph_.actions) ++calls[action.call.data()];
    for (Action& action : graph_.actions) action.shares_call = calls[action.call.data()] > 1;
  }

  void add_action(Sandbox& sandbox, const DataNode& config, size_t index) {
    Action action{kind_named(config["type"].text), &config};
    action.source = &sources_.at(action.file());
    graph_.names->emplace(action.file(), &config);
    if (!config["tested"].is_null()) graph_.tested.insert(config["tested"].text);
    if (action.kind == Action::Kind::kOther ||
        (!focus_.files.empty() && !focus_.files.contains(action.file())))
      return;
    const bool is_script = !action.source->sqlx && config["listedIn"].is_null();
    if (const Sources::Place call = is_script ? sources_.innermost(config["stack"].text) : Sources::Place();
        call.source != nullptr) {
      action.source = call.source;
      action.call = call.at;
    }
    if (!config["disabled"].truth)
      action.texts = data_in(step(sandbox, "render", std::to_string(index), action.file()), action.file());
    if (action.texts != nullptr && !(*action.texts)["config"].is_null())
      action.config = &(*action.texts)["config"];
    graph_.actions.push_back(action);
  }

  const DataNode* data_in(const std::string& json, const std::string& relative) {
    try {
      return json.empty() ? nullptr : &graph_.documents.emplace_back(parse_json(json, relative))->root();
    } catch (const InputError& error) {
      fail(relative, {{}, error.what()});
      return nullptr;
    }
  }

  // Returns the step's output, which is empty if it fails.
  std::string step(Sandbox& sandbox, const std::string& name, const std::string& argument,
                   const std::string& relative) {
    const std::string key = name + "\n" + argument;
    const auto known = fatal_.find(key);
    const std::chrono::milliseconds patience(fatal_.size() < kTimeoutsAtFullPatience || passed_.contains(key)
                                                 ? limits::kScriptMilliseconds
                                                 : kShortPatience);
    if (fatal_.size() > limits::kScriptStops || std::chrono::steady_clock::now() > deadline_)
      throw LimitExceeded(
          formatted("the project is past the limit of {} files that never finish, or of {} s in all",
                    limits::kScriptStops, limits::kProjectSeconds));
    Sandbox::Reply reply = known != fatal_.end() ? known->second : sandbox.call(name, argument, patience);
    if (reply.is_fatal && known == fatal_.end()) {
      fatal_.emplace(key, std::move(reply));
      throw Restart();
    }
    if (!reply.is_fatal) passed_.insert(key);
    if (reply.text.size() > limits::kFileBytes)
      reply = {{}, formatted("its SQL is past the limit of {} MiB", limits::kFileBytes >> 20)};
    if (!reply.error.empty()) fail(relative, reply);
    return std::move(reply.text);
  }

  void fail(const std::string& relative, const Sandbox::Reply& reply) {
    const Source& source = sources_.at(relative);
    const Sources::Place place = sources_.innermost(reply.stack);
    if (place.source == &source && is_syntax_slip(reply, place)) {
      graph_.failures.push_back(
          {relative,
           source.file,
           {"this is not valid JavaScript: " + excerpt(reply.error.substr(kSyntaxError.size()), 200),
            place.at, true}});
      return;
    }
    const bool is_elsewhere =
        place.source != nullptr && place.source != &source && place.at.data() != nullptr;
    const std::string within =
        is_elsewhere
            ? formatted(
                  " at {}:{}", place.source->relative,
                  place.source->file->position(span_in(place.at, place.source->file->text()).begin).line)
            : "";
    graph_.failures.push_back(
        {relative,
         source.file,
         {formatted("its JavaScript stopped{}: {}; {}", within, excerpt(reply.error, 200), kGraphHint),
          place.source == &source ? place.at : std::string_view()}});
  }

  const Sources& sources_;
  std::string settings_;
  Focus focus_;
  std::vector<std::string> includes_;
  std::vector<std::string> definitions_;
  std::map<std::string, Sandbox::Reply> fatal_;
  std::set<std::string> passed_;
  Graph graph_;
  bool reads_clock_ = false;
  std::chrono::steady_clock::time_point deadline_ =
      std::chrono::steady_clock::now() + std::chrono::seconds(limits::kProjectSeconds);
};

// The project's settings as JSON. A fault in them is added to the failures.
std::string read_settings(const Sources& sources, std::vector<Failure>& failures, bool& is_for_bigquery) {
  const Source& current = sources.at(std::string(kSettingsFile));
  const Source& source = current.is_there ? current : sources.at(std::string(kOldSettingsFile));
  // The YAML parser reads JSON too, and reports where a fault is.
  const std::shared_ptr<const Document> document = parse_yaml(source.file);
  std::optional<Problem> problem = document->problem;
  const DataNode& warehouse = document->root()["warehouse"];
  is_for_bigquery = warehouse.is_null() || warehouse.text == "bigquery";
  if (!is_for_bigquery)
    problem = {formatted("this Dataform project is for `{}`, and prunelint reads BigQuery's only",
                         excerpt(warehouse.text)),
               warehouse.source};
  std::string json = "null";
  try {
    json = json_text(document->root());
  } catch (const LimitExceeded& limit) {
    problem = {limit.what()};
  }
  if (problem) failures.push_back({source.relative, source.file, std::move(*problem)});
  return json;
}

struct Settings {
  std::string json;
  std::vector<Failure> failures;
  bool is_for_bigquery = true;
};

Settings settings_of(const Sources& sources, const FrameworkOptions& options) {
  Settings settings;
  settings.json = formatted(R"("settings": {}, "vars": {})",
                            read_settings(sources, settings.failures, settings.is_for_bigquery),
                            options.vars ? json_text(options.vars->root()) : "null");
  return settings;
}

// What `ref` knows of the actions in these files.
std::set<std::string> names_in(const Graph& graph, const Words& files) {
  std::set<std::string> names;
  for (const std::string& file : files) {
    for (auto [each, end] = graph.names->equal_range(file); each != end; ++each)
      names.insert(file + (*each->second)["type"].text + json_text((*each->second)["target"]));
  }
  return names;
}

}  // namespace

Evaluation run_project(const Sources& sources, const FrameworkOptions& options) {
  Settings settings = settings_of(sources, options);
  Evaluation run{settings.json, scripts_of(sources)};
  if (settings.is_for_bigquery) run.graph = ProjectRun(sources, settings.json, run.scripts).run();
  std::ranges::move(settings.failures, std::back_inserter(run.graph.failures));
  run.sources = sources.read_so_far();
  return run;
}

std::optional<Graph> run_changes(const Sources& sources, const FrameworkOptions& options,
                                 const Evaluation& earlier) {
  const Settings settings = settings_of(sources, options);
  std::vector<std::string> scripts = scripts_of(sources);
  if (settings.json != earlier.settings || !settings.is_for_bigquery || scripts != earlier.scripts)
    return std::nullopt;
  Words changed;
  for (const auto& [relative, source] : earlier.sources) {
    if (&sources.at(relative) == source.get()) continue;
    if (!source->sqlx) return std::nullopt;
    changed.insert(relative);
  }
  Graph graph = earlier.graph;
  if (changed.empty()) return graph;

  // JavaScript files always run, since they may set globals.
  const auto is_left_out = [&changed](std::string_view path) {
    return path.ends_with(".sqlx") && !changed.contains(path);
  };
  std::erase_if(scripts, is_left_out);
  Focus focus{changed, "\n"};
  for (const auto& [file, config] : *earlier.graph.names) {
    if (is_left_out(file)) focus.left_out.append((*config)["reference"].text).append("\n");
  }
  Graph fresh = ProjectRun(sources, settings.json, scripts, std::move(focus)).run();
  // A file that is half typed has no action, and the others still refer to the one that it had.
  if (!std::ranges::includes(names_in(earlier.graph, changed), names_in(fresh, changed)) ||
      std::ranges::count(fresh.failures, kSettingsFile, &Failure::relative) > 0)
    return std::nullopt;

  // An action keeps its place, which is its task's name.
  std::map<std::string_view, const Action*> by_file;
  for (const Action& action : fresh.actions) by_file[action.file()] = &action;
  std::vector<Action> actions;
  for (Action& action : graph.actions) {
    if (!changed.contains(action.source->relative)) {
      actions.push_back(std::move(action));
    } else if (const auto twin = by_file.find(action.file()); twin != by_file.end()) {
      actions.push_back(*twin->second);
    }
  }
  graph.actions = std::move(actions);
  const auto is_of_change = [&changed](const Failure& failure) { return changed.contains(failure.relative); };
  std::erase_if(graph.failures, is_of_change);
  std::ranges::copy_if(fresh.failures, std::back_inserter(graph.failures), is_of_change);
  graph.tested.merge(fresh.tested);
  graph.documents = std::move(fresh.documents);
  return graph;
}

}  // namespace prunelint::dataform
