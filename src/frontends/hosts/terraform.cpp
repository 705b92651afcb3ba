#include "frontends/hosts/terraform.h"

#include <algorithm>

#include "catalog/ddl.h"
#include "data/json.h"
#include "frontends/hosts/terraform_tables.h"
#include "frontends/hosts/terraform_values.h"
#include "frontends/hosts/units.h"
#include "frontends/schedules/configs.h"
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
  if (each.kind == Value::Kind::kUnknown) instances.emplace_back();
  return instances;
}

std::string argument_type(const Value& type) {
  const std::string_view json = member_in_json(type.text.text(), "typeKind");
  const std::string_view kind = json.size() > 2 ? json.substr(1, json.size() - 2) : type["typeKind"].word();
  return std::string(kind.empty() || kind == "ARRAY" || kind == "STRUCT" ? "JSON" : kind);
}

class TerraformReader {
 public:
  TerraformReader(const SourcePtr& file, const Surroundings& around)
      : file_(file), values_(around.values), module_(file, around.files) {}

  FileUnits run() {
    for (const Block& block : blocks_in(module_.own_nodes())) {
      if (block.labels.size() != 3 || block.labels[0] != "resource") continue;
      const std::vector<Value> instances =
          instances_of(module_.evaluate(attribute_in(block.body->parts, "for_each"), {}));
      const size_t first = read_.scripts.size();
      for (const Value& names : instances) resource(block, module_.settings_of(*block.body, names));
      for (size_t index = first; instances.size() > 1 && index < read_.scripts.size(); ++index) {
        for (Unit& unit : read_.scripts[index]) unit.may_edit = false;
      }
    }
    // What a template makes of `$${` is for another tool, so the file is not SQL as it stands.
    for (const SourcePtr& source : module_.sources()) {
      if (source->path().ends_with(".tf") || source->text().find("$${") == std::string_view::npos ||
          frontend_for(source->path()) != frontends().data() ||
          std::ranges::count(read_.claimed, source->path()) > 0)
        continue;
      read_.claimed.push_back(source->path());
      read_.scripts.push_back(
          {problem_unit(source, {"it is a template that Terraform fills in for another tool"})});
    }
    return std::move(read_);
  }

 private:
  void resource(const Block& block, const Value& settings) {
    const std::string_view type = block.labels[1];
    if (type == "google_bigquery_table") table(block, settings);
    if (type == "google_bigquery_routine") routine(block, settings);
    if (type == "google_bigquery_data_transfer_config" &&
        settings["data_source_id"].word() == "scheduled_query")
      scheduled_query(block, settings);
  }

  void claim(const Value& sql) {
    for (const SourcePtr& file : sql.files) read_.claimed.push_back(file->path());
  }

  // There are none, and a note in their place, if the text is not known.
  Variants units_for(const Block& block, const std::string& head, const Value& sql,
                     std::string_view tail = {}) {
    if (!sql.is_text()) {
      read_.scripts.push_back(
          {problem_unit(file_, {"only Terraform can work out this resource's SQL", block.labels[2], false,
                                "write it as a heredoc, `file` or `templatefile` to have it checked"})});
      return {};
    }
    claim(sql);
    Value script{.kind = Value::Kind::kText,
                 .quotings = sql.quotings,
                 .filled = sql.filled,
                 .files = sql.files,
                 .is_replaceable = sql.is_replaceable};
    script.text.substitute(head, block.labels[2]);
    script.text.copy_from(sql.text);
    script.text.substitute(tail, block.labels[2]);
    script.files.insert(script.files.end(), module_.sources().begin(), module_.sources().end());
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
                            name.empty() ? std::string(block.labels[2]) : name, joined(arguments, ", ")),
                  body, "\n;END");
    // The statement around the body is ours.
    for (Unit& unit : units)
      unit.regions.syntax_trust = std::max(unit.regions.syntax_trust, SyntaxTrust::kAtWrittenTokens);
    add(std::move(units));
  }

  void scheduled_query(const Block& block, const Value& settings) {
    const Value& params = settings["params"];
    Schedule schedule{
        std::string(settings["display_name"].word()),
        settings.find("schedule") != nullptr ? std::string(settings["schedule"].word()) : "every 24 hours",
        {file_, span_in(block.labels[2], file_->text())}};
    if (schedule.name.empty()) schedule.name = block.labels[2];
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

  const SourcePtr& file_;
  const TemplateValues& values_;
  TerraformModule module_;
  FileUnits read_;
};

}  // namespace

FileUnits read_terraform(const SourcePtr& file, const Surroundings& around) {
  const auto has = [&file](std::string_view part) {
    return file->text().find(part) != std::string_view::npos;
  };
  if (!has("\"google_bigquery_") && !(has("templatefile(") && has(".sql"))) return {};
  return read_or_note(file, [&] { return TerraformReader(file, around).run(); });
}

}  // namespace prunelint::hosts
