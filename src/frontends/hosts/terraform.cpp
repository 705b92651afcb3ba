#include "frontends/hosts/terraform.h"

#include <algorithm>
#include <set>

#include "catalog/ddl.h"
#include "data/json.h"
#include "frontends/hosts/terraform_tables.h"
#include "frontends/hosts/terraform_values.h"
#include "frontends/hosts/units.h"
#include "frontends/schedules/configs.h"
#include "syntax/dialect.h"
#include "text/ascii.h"
#include "text/format.h"

namespace prunelint::hosts {
namespace {

// The names for each instance of a resource.
std::vector<Value> instances_of(const Value& each) {
  const auto names_for = [&each](const Value& key, const Value& value) {
    return Value{.members = {{"each",
                              {.kind = Value::Kind::kMap,
                               .members = {{"key", key}, {"value", value}},
                               .is_replaceable = each.is_replaceable}}}};
  };
  std::vector<Value> instances;
  instances.reserve(each.items.size() + each.members.size());
  for (const Value& item : each.items) instances.push_back(names_for(item, item));
  for (const auto& [key, value] : each.members)
    instances.push_back(names_for(Value::of_text(key, each.source), value));
  // A caller fills in a variable whose default is empty.
  if (each.kind == Value::Kind::kUnknown || (instances.empty() && each.is_replaceable))
    instances.emplace_back();
  return instances;
}

std::string argument_type(const Value& type) {
  const std::string_view json = member_in_json(type.text.text(), "typeKind");
  const std::string_view kind = json.size() > 2 ? json.substr(1, json.size() - 2) : type["typeKind"].word();
  return std::string(kind.empty() || kind == "ARRAY" || kind == "STRUCT" ? "JSON" : kind);
}

bool has_part(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

// An item of a list that Google's module takes, with the module's own settings where it has none.
Value with_settings_of(const Value& module, Value item) {
  item.members.insert(item.members.begin(),
                      {{"dataset_id", module["dataset_id"]}, {"project", module["project_id"]}});
  return item;
}

// Reads the blocks of one file.
class TerraformReader {
 public:
  TerraformReader(const TerraformFolder& folder, const TerraformFolder::File& file, TerraformModule& module,
                  const TemplateValues& values, std::set<const char*>& judged)
      : folder_(folder),
        nodes_(file.nodes),
        file_(file.source),
        values_(values),
        module_(module),
        judged_(judged) {}

  FileUnits run() {
    module_.start_file();
    for (const Block& block : blocks_in(nodes_)) {
      const bool is_resource = block.labels.size() == 3 && block.labels[0] == "resource";
      if (!is_resource && (block.labels.size() != 2 || block.labels[0] != "module")) continue;
      const std::vector<Value> instances =
          instances_of(module_.evaluate(attribute_in(block.body->parts, "for_each"), {}));
      const size_t first = read_.scripts.size();
      for (const Value& names : instances) {
        const Value settings = module_.settings_of(*block.body, names);
        is_resource ? resource(block, settings) : googles_module(block, settings);
      }
      for (size_t index = first; instances.size() > 1 && index < read_.scripts.size(); ++index) {
        for (Unit& unit : read_.scripts[index]) unit.may_edit = false;
      }
    }
    return std::move(read_);
  }

 private:
  void resource(const Block& block, const Value& settings) {
    const std::string_view type = block.labels[1];
    if (type == "google_bigquery_table") table(block, settings);
    if (type == "google_bigquery_routine") routine(block, settings);
    if (type == "google_bigquery_job" && settings.find("query") != nullptr) job(block, settings["query"]);
    if (type == "google_bigquery_data_transfer_config") scheduled_query(block, settings);
  }

  // terraform-google-modules/bigquery/google, and its `scheduled_queries`.
  void googles_module(const Block& block, const Value& settings) {
    if (!has_part(settings["source"].word(), "terraform-google-modules") ||
        !has_part(settings["source"].word(), "bigquery"))
      return;
    for (const Value& each : settings["tables"].items) table(block, with_settings_of(settings, each));
    for (const Value& each : settings["routines"].items) routine(block, with_settings_of(settings, each));
    for (Value each : settings["queries"].items) {
      each.members.push_back({"display_name", each["name"]});
      scheduled_query(block, each);
    }
  }

  void job(const Block& block, const Value& query) {
    if (query["use_legacy_sql"].word() == "true") return;
    const Value& destination = query["destination_table"];
    Value dataset;
    if (const Value* given = destination.find("dataset_id")) dataset.fill(*given, {});
    Variants units = units_for(block, {}, query["query"]);
    for (Unit& unit : units) unit.extent = block.source;
    add(std::move(units), {.dataset = std::string(dataset.text.text()),
                           .table_template = std::string(destination["table_id"].word()),
                           .disposition = upper_case(query["write_disposition"].word()),
                           .destination_at = destination.source});
  }

  void claim(const Value& sql) {
    for (const SourcePtr& file : sql.files) read_.claimed.push_back(file->path());
    for (const DerivedText::Piece& piece : sql.text.pieces()) judged_.insert(piece.origin.data());
  }

  // There are none, and a note in their place, if the text is not known.
  Variants units_for(const Block& block, const std::string& head, const Value& sql,
                     std::string_view tail = {}) {
    if (!sql.is_text()) {
      read_.scripts.push_back(
          {problem_unit(file_, {"only Terraform can work out this resource's SQL", block.labels.back(), false,
                                "write it as a heredoc, `file` or `templatefile` to have it checked"})});
      return {};
    }
    claim(sql);
    Value script{.kind = Value::Kind::kText,
                 .quotings = sql.quotings,
                 .filled = sql.filled,
                 .files = sql.files,
                 .is_replaceable = sql.is_replaceable};
    script.text.substitute(head, block.labels.back());
    script.text.copy_from(sql.text);
    script.text.substitute(tail, block.labels.back());
    for (const TerraformFolder::File& each : folder_.files) {
      const auto holds = [&each](const DerivedText::Piece& piece) {
        return lies_within(piece.origin, each.source->text());
      };
      if (std::ranges::any_of(sql.text.pieces(), holds)) script.files.push_back(each.source);
    }
    return units_of(file_, script, values_);
  }

  void add(Variants units, const schedules::Query& query = {}) {
    for (Unit& unit : units) schedules::add_writes(query, unit, read_.declared);
    if (!units.empty()) read_.scripts.push_back(std::move(units));
  }

  void table(const Block& block, const Value& settings) {
    const std::string name = qualified_name(settings, "table_id");
    if (name.empty() || settings.find("materialized_view") != nullptr) return;
    if (const Value* view = settings.find("view")) {
      if ((*view)["query"].is_text() && (*view)["use_legacy_sql"].word() != "true")
        add(units_for(block, formatted("CREATE VIEW `{}` AS ", name), (*view)["query"]));
      return;
    }
    read_.declared.push_back(std::make_shared<const Table>(table_of(settings, SourceMap(file_))));
  }

  void routine(const Block& block, const Value& settings) {
    const Value& body = settings["definition_body"];
    claim(body);
    const std::string_view language = settings["language"].word();
    if (settings["routine_type"].word() != "PROCEDURE" || (!language.empty() && language != "SQL")) return;

    std::vector<std::string> arguments;
    for (const auto& [type, argument] : settings.members) {
      if (type == "arguments" && !argument["name"].word().empty())
        arguments.push_back(
            formatted("`{}` {}", argument["name"].word(), argument_type(argument["data_type"])));
    }
    const std::string name = qualified_name(settings, "routine_id");
    Variants units =
        units_for(block,
                  formatted("CREATE PROCEDURE `{}`({}) BEGIN\n",
                            name.empty() ? std::string(block.labels.back()) : name, joined(arguments, ", ")),
                  body, "\n;END");
    // The statement around the body is ours.
    for (Unit& unit : units)
      unit.regions.syntax_trust = std::max(unit.regions.syntax_trust, SyntaxTrust::kAtWrittenTokens);
    add(std::move(units));
  }

  void scheduled_query(const Block& block, const Value& settings) {
    if (settings["data_source_id"].word() != "scheduled_query") return;
    const Value& params = settings["params"];
    Schedule schedule{
        std::string(settings["display_name"].word()),
        settings.find("schedule") != nullptr ? std::string(settings["schedule"].word()) : "every 24 hours",
        {file_, span_in(block.labels.back(), file_->text())}};
    if (schedule.name.empty()) schedule.name = block.labels.back();
    schedule.recurs = settings["disabled"].word() != "true" &&
                      settings["schedule_options"]["disable_auto_scheduling"].word() != "true";
    if (schedule.recurs) schedule.timetable = parse_timetable(schedule.text);
    if (schedule.timetable) {
      schedule.runs_per_month = schedule.timetable->runs_per_month();
      schedule.period = schedule.timetable->period();
    }
    Value dataset;
    if (const Value* given = settings.find("destination_dataset_id")) dataset.fill(*given, {});
    const schedules::Query query{
        .schedule = std::make_shared<const Schedule>(std::move(schedule)),
        .dataset = std::string(dataset.text.text()),
        .table_template = std::string(params["destination_table_name_template"].word()),
        .disposition = upper_case(params["write_disposition"].word()),
        .partition_field = std::string(params["partitioning_field"].word()),
        .destination_at = params["destination_table_name_template"].source};
    Variants units = units_for(block, {}, params["query"]);
    for (Unit& unit : units) {
      unit.schedule = query.schedule;
      unit.extent = block.source;
      unit.delivery.caller = Delivery::Caller::kTakesScripts;
    }
    add(std::move(units), query);
  }

  const TerraformFolder& folder_;
  Nodes nodes_;
  const SourcePtr& file_;
  const TemplateValues& values_;
  TerraformModule& module_;
  std::set<const char*>& judged_;  // Each piece of the SQL that has been taken starts at one of these.
  FileUnits read_;
};

// SQL that goes to another module, or through a function that is not followed.
void count_other_dml(Nodes nodes, const SourcePtr& file, const std::set<const char*>& judged,
                     FileUnits& read) {
  for (const Node& node : nodes) {
    count_other_dml(node.parts, file, judged, read);
    if (node.kind != Node::Kind::kString) continue;
    const auto next = judged.lower_bound(node.text.data());
    const std::string_view sql =
        node.text.substr(0, node.text.size() - 1).substr(node.text[0] == '<' ? node.text.find('\n') : 1);
    if ((next == judged.end() || *next >= node.text.data() + node.text.size()) && looks_like_dml(sql) &&
        dialect_of(sql) != Dialect::kOther)
      read.scripts.push_back(
          {problem_unit(file, {"this SQL reaches no resource that prunelint reads", node.text.substr(0, 1),
                               false, "move it to a `.sql` file to have it checked"})});
  }
}

// What a template makes of `$${` is for another tool, so the file is not SQL as it stands.
void claim_templates(const TerraformModule& module, std::set<std::string>& claimed, FileUnits& read) {
  claimed.insert(read.claimed.begin(), read.claimed.end());
  for (const auto& [path, source] : module.read_files()) {
    if (!has_part(source->text(), "$${") || frontend_for(path) != frontends().data() ||
        !claimed.insert(path).second)
      continue;
    read.claimed.push_back(path);
    read.scripts.push_back(
        {problem_unit(source, {"it is a template that Terraform fills in for another tool"})});
  }
}

bool names_bigquery_or_sql(std::string_view text) {
  return has_part(text, "bigquery") || (has_part(text, "templatefile(") && has_part(text, ".sql"));
}

FolderUnits units_of_folder(const SourcePtr& file, const Surroundings& around) {
  const TerraformFolder folder = read_terraform_folder(file, around.files);
  const auto is_about_sql = [](const TerraformFolder::File& each) {
    return names_bigquery_or_sql(each.source->text());
  };
  FolderUnits units;
  if (std::ranges::none_of(folder.files, is_about_sql)) return units;
  TerraformModule module(folder, around.files);
  std::set<const char*> judged;
  std::set<std::string> claimed;
  const auto tables = std::make_shared<Declarations>();
  for (const TerraformFolder::File& each : folder.files) {
    if (!is_about_sql(each)) continue;
    FileUnits& read = units[each.source->path()];
    read = each.problem ? FileUnits{{{problem_unit(each.source, *each.problem)}}}
                        : read_or_note(each.source, [&] {
                            return TerraformReader(folder, each, module, around.values, judged).run();
                          });
    claim_templates(module, claimed, read);
    for (const TablePtr& table : read.declared) tables->add(table);
    read.declared_beside = tables;
  }
  for (const TerraformFolder::File& each : folder.files)
    count_other_dml(each.nodes, each.source, judged, units[each.source->path()]);
  return units;
}

}  // namespace

FileUnits read_terraform(const SourcePtr& file, const Surroundings& around) {
  const std::string& path = file->path();
  if (path.ends_with(".json")) {
    if (!has_part(file->text(), "google_bigquery_")) return {};
    return {{{problem_unit(
        file,
        {"it is Terraform's JSON syntax", {}, false, "pass the state with --catalog for its tables"})}}};
  }
  const LazyMap<std::string, FolderUnits> own;
  const FolderUnits& units =
      (around.folders != nullptr ? *around.folders : own).get(path.substr(0, path.rfind('/') + 1), [&] {
        return units_of_folder(file, around);
      });
  const auto found = units.find(path);
  return found != units.end() ? found->second : FileUnits();
}

}  // namespace prunelint::hosts
