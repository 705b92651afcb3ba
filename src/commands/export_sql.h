// Writes the commands that a user runs to export the metadata that prunelint reads.
#pragma once

#include <string>

namespace prunelint {

struct ExportRequest {
  std::string kind;  // tables, partitions, jobs or schedules
  std::string region = "us";
  std::string dataset = "my_dataset";
  bool sizes = false;
  int days = 30;
  std::string min_bytes = "1 GiB";
};

// Returns SQL with its command in a comment, or just a command for schedules. Throws InputError.
std::string export_instructions(const ExportRequest& request);

}  // namespace prunelint
