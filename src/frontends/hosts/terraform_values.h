// Evaluates the expressions of the Terraform files in one folder, with no state and no provider.
#pragma once

#include <deque>
#include <map>
#include <string>
#include <vector>

#include "frontends/hosts/syntax.h"
#include "frontends/hosts/value.h"
#include "text/files.h"

namespace prunelint::hosts {

struct Block {
  std::vector<std::string_view> labels;  // Its type comes first.
  const Node* body = nullptr;
  std::string_view source;
};

std::vector<Block> blocks_in(Nodes body);
// It is empty if the body does not set it.
Nodes attribute_in(Nodes body, std::string_view name);

// All its functions throw LimitExceeded.
class TerraformModule {
 public:
  // It throws Unreadable for `file`, and leaves out the other files of the folder that cannot be read.
  TerraformModule(const SourcePtr& file, const Files& files);

  Nodes own_nodes() const { return parsed_.front(); }
  const std::vector<SourcePtr>& sources() const { return sources_; }
  // `names` has `each`, or the variables of a template file.
  Value evaluate(Nodes nodes, const Value& names);
  // Its attributes, and each of its blocks under its type. A dynamic block is unknown.
  Value settings_of(const Node& body, const Value& names);

 private:
  Value chain(const Node& node, const Value& names);
  Value reference(const Node& node, const Value& names, size_t& taken);
  Value call(std::string_view name, std::vector<Value> arguments);
  Value collection(const Node& group, const Value& names);
  Value filled_template(Quoting quoting, const Value& names);

  const Files& files_;
  std::string folder_;
  std::vector<SourcePtr> sources_;
  std::deque<std::vector<Node>> parsed_;
  std::map<std::string, Nodes, std::less<>> definitions_;  // By the reference to each, as in `var.days`.
  Effort effort_;
};

}  // namespace prunelint::hosts
