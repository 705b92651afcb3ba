// The parsed files of one Terraform module, and what each name in it stands for.
#pragma once

#include <deque>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "frontends/hosts/syntax.h"
#include "text/errors.h"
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

struct TerraformFolder {
  struct File {
    SourcePtr source;
    std::vector<Node> nodes;
    std::optional<Problem> problem;  // What it defines then stays unknown.
  };

  std::string path;  // It is empty, or ends in a slash.
  std::deque<File> files;
  std::map<std::string, Nodes, std::less<>> definitions;  // By the reference to each, as in `var.days`.
};

// `file` is taken as it is given, and the other files of its folder are read.
TerraformFolder read_terraform_folder(const SourcePtr& file, const Files& files);

// The `.tf` files whose findings may change with this file: those beside a `.tf` or `.tfvars` file, and those
// above any other file that name it.
std::vector<std::string> terraform_files_affected_by(const Files& files, const std::string& path);

}  // namespace prunelint::hosts
