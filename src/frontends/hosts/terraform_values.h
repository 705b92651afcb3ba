// Evaluates the expressions of the Terraform files in one folder, with no state and no provider.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "frontends/hosts/terraform_folder.h"
#include "frontends/hosts/value.h"

namespace prunelint::hosts {

// All its functions throw LimitExceeded.
class TerraformModule {
 public:
  TerraformModule(const TerraformFolder& folder, const Files& files) : files_(files), folder_(folder) {}

  // The files that `file` and `templatefile` have read so far.
  const std::map<std::string, SourcePtr>& read_files() const { return read_files_; }
  // `names` has `each`, or the variables of a template file.
  Value evaluate(Nodes nodes, const Value& names);
  // Its attributes, and each of its blocks under its type. A dynamic block is unknown.
  Value settings_of(const Node& body, const Value& names);
  // Each file has the limit on work to itself.
  void start_file() { effort_ = {}; }

 private:
  Value chain(const Node& node, const Value& names);
  Value part_of(const Value& whole, Nodes selectors, const Value& names);
  Value reference(const Node& node, const Value& names);
  const Value& defined_as(const std::string& name, Nodes definition);
  Value call(std::string_view name, std::vector<Value> arguments);
  Value collection(const Node& group, const Value& names);
  Value filled_template(Quoting quoting, const Value& names);

  const Files& files_;
  const TerraformFolder& folder_;
  std::map<std::string, SourcePtr> read_files_;
  std::map<std::string_view, Value> values_;
  Effort effort_;
};

}  // namespace prunelint::hosts
