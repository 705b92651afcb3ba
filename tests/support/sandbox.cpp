#include "support/sandbox.h"

#include <algorithm>
#include <fstream>
#include <nlohmann/json.hpp>
#include <random>
#include <sstream>

#include "cli/cli.h"

namespace prunelint::testing {
namespace {

namespace fs = std::filesystem;
using nlohmann::json;

std::string text_of(const json& value) { return value.is_null() ? "" : value.get<std::string>(); }

}  // namespace

std::vector<Reported> Outcome::findings() const {
  std::vector<Reported> result;
  const json report = json::parse(out);
  for (const json& each : report.at("findings")) {
    const json& fix = each.at("fix");
    result.push_back({text_of(each.at("rule")), text_of(each.at("severity")), text_of(each.at("message")),
                      text_of(each.at("path")), each.at("line").dump() + ":" + each.at("column").dump(),
                      fix.is_null() ? "" : text_of(fix.at("safety")),
                      fix.is_null() ? "" : text_of(fix.at("message"))});
  }
  return result;
}

std::vector<std::vector<ReportedRead>> Outcome::statements() const {
  std::vector<std::vector<ReportedRead>> result;
  const json report = json::parse(out);
  for (const json& statement : report.at("statements")) {
    std::vector<ReportedRead>& reads = result.emplace_back();
    for (const json& read : statement.at("reads"))
      reads.push_back({text_of(read.at("table")), text_of(read.at("verdict")), text_of(read.at("window"))});
  }
  return result;
}

std::string Outcome::scenarios() const {
  const auto scenarios = nlohmann::ordered_json::parse(out).at("loads").at(0).at("scenarios");
  std::string verdicts;
  for (const auto& each : scenarios)
    verdicts += (verdicts.empty() ? "" : " ") + each.at("verdict").get<std::string>();
  return verdicts;
}

int Outcome::summary(const std::string& field) const {
  return json::parse(out).at("summary").at(field).get<int>();
}

std::string Outcome::alarms() const {
  Strings rules;
  for (const Reported& finding : findings()) {
    if (finding.severity != "note") rules.push_back(finding.rule);
  }
  std::ranges::sort(rules);
  std::string joined;
  for (const std::string& rule : rules) joined += (joined.empty() ? "" : ", ") + rule;
  return joined.empty() ? "nothing" : joined;
}

Sandbox::Sandbox()
    : previous_(fs::current_path()),
      folder_(fs::temp_directory_path() / ("prunelint-test-" + std::to_string(std::random_device()()))) {
  fs::create_directories(folder_);
  fs::current_path(folder_);
}

Sandbox::~Sandbox() {
  std::error_code ignored;
  fs::current_path(previous_, ignored);
  fs::remove_all(folder_, ignored);
}

void write_file(const fs::path& path, const std::string& bytes) {
  if (path.has_parent_path()) fs::create_directories(path.parent_path());
  std::ofstream(path, std::ios::binary) << bytes;
}

std::string read_file(const fs::path& path) {
  std::ostringstream bytes;
  bytes << std::ifstream(path, std::ios::binary).rdbuf();
  return bytes.str();
}

bool contains(const std::string& text, const std::string& part) {
  return text.find(part) != std::string::npos;
}

std::string repeated(const std::string& text, size_t times) {
  std::string result;
  for (size_t i = 0; i < times; ++i) result += text;
  return result;
}

Strings split(const std::string& text, char separator) {
  Strings parts;
  std::istringstream stream(text);
  for (std::string part; std::getline(stream, part, separator);) parts.push_back(part);
  return parts;
}

Outcome run(const std::string& command, const std::string& input) {
  Strings arguments = split(command, ' ');
  std::erase(arguments, "");
  std::istringstream in(input);
  std::ostringstream out;
  std::ostringstream err;
  const int status = run_cli(arguments, {in, out, err});
  return {status, out.str(), err.str()};
}

Outcome check(const std::string& arguments, const std::string& input) {
  return run("check --format json " + arguments, input);
}

}  // namespace prunelint::testing
