// Runs the command line in a scratch folder, inside the test's own process.
#pragma once

#include <filesystem>
#include <ostream>
#include <string>
#include <vector>

namespace prunelint::testing {

using Strings = std::vector<std::string>;

inline constexpr const char* kSchema = "CREATE TABLE d.t (id INT64, day DATE) PARTITION BY day;\n";

struct Reported {
  std::string rule;
  std::string severity;
  std::string message;
  std::string path;
  std::string place;  // line:column
  std::string safety;
  std::string advice;
};

struct ReportedRead {
  std::string table;
  std::string verdict;
  std::string window;
};

struct Outcome {
  int status = 0;
  std::string out;
  std::string err;

  // These read JSON output.
  std::vector<Reported> findings() const;
  std::vector<std::vector<ReportedRead>> statements() const;
  // The six verdicts of the first load, joined by spaces.
  std::string scenarios() const;
  int summary(const std::string& field) const;
  // The rules of the errors and warnings, sorted and joined by commas; `nothing` if there are none.
  std::string alarms() const;
};

// The scratch folder is the working directory while it lives.
class Sandbox {
 public:
  Sandbox();
  Sandbox(const Sandbox&) = delete;
  Sandbox& operator=(const Sandbox&) = delete;
  ~Sandbox();

 private:
  std::filesystem::path previous_;
  std::filesystem::path folder_;
};

void write_file(const std::filesystem::path& path, const std::string& bytes);
std::string read_file(const std::filesystem::path& path);
bool contains(const std::string& text, const std::string& part);
std::string repeated(const std::string& text, size_t times);
Strings split(const std::string& text, char separator);

// `command` is split at spaces.
Outcome run(const std::string& command, const std::string& input = "");
// With JSON output.
Outcome check(const std::string& arguments, const std::string& input = "");

}  // namespace prunelint::testing
