#include <doctest/doctest.h>

#include <algorithm>
#include <map>

#include "rules/table.h"
#include "support/sandbox.h"

namespace prunelint::testing {
namespace {

// The code blocks of a page, by heading and language: "Fires sql".
std::map<std::string, std::string> examples_in(const std::string& page) {
  std::map<std::string, std::string> examples;
  std::string heading;
  std::string* block = nullptr;
  for (const std::string& line : split(page, '\n')) {
    if (line.starts_with("```")) {
      block = block == nullptr ? &examples[heading + " " + line.substr(3)] : nullptr;
    } else if (block != nullptr) {
      *block += line + "\n";
    } else if (line.starts_with("## ")) {
      heading = line.substr(3);
    }
  }
  return examples;
}

TEST_CASE("each rule's page has an example that fires and one that is quiet") {
  const Sandbox sandbox;
  const std::map<std::string, std::string> paths = {{"sql", "example.sql"},
                                                    {"json", "schedules.json"},
                                                    {"dbt", "dbt/models/example.sql"},
                                                    {"sqlx", "dataform/definitions/example.sqlx"}};
  write_file("dbt/dbt_project.yml", "name: example\n");
  write_file("dataform/workflow_settings.yaml", "defaultDataset: mart\n");
  const std::string index = read_file(PRUNELINT_ROOT "/rules/README.md");
  for (const rules::Entry& rule : rules::all()) {
    const std::string name(rule.name);
    INFO("rule: ", name);
    CHECK(contains(index, formatted("[`{0}`]({1}/{0}.md) | {2} | {3}", name, rule.group,
                                    name_of(rule.usual_severity), rule.summary())));
    std::map<std::string, std::string> examples = examples_in(testing::run("rule " + name).out);
    write_file("schema.sql", examples["Given sql"]);
    write_file("prunelint.toml", examples["Given toml"]);
    const std::string language = examples.lower_bound("Fires ")->first.substr(6);
    // Only files can be compared with a base.
    const bool has_base = examples.contains("Base sql");
    write_file("base/example.sql", examples["Base sql"]);
    const std::string check = "check --catalog schema.sql --format json " +
                              (has_base ? "change --base base" : "- --stdin-filename " + paths.at(language));
    const auto run = [](const std::string& command, const std::string& example) {
      write_file("change/example.sql", example);
      return testing::run(command, example);
    };
    const std::string command = formatted("{} --select {}", check, name);
    const std::vector<Reported> fired = run(command, examples.at("Fires " + language)).findings();
    REQUIRE(fired.size() == 1);
    CHECK(fired[0].rule == name);
    CHECK(run(command, examples.at("Quiet " + language)).findings().empty());
    // What a page recommends must not trip another rule.
    CHECK(run(check, examples.at("Quiet " + language)).alarms() == "nothing");
  }
}

}  // namespace
}  // namespace prunelint::testing
