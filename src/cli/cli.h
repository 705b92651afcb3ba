#pragma once

#include <istream>
#include <ostream>
#include <string>
#include <vector>

namespace prunelint {

struct Console {
  std::istream& in;
  std::ostream& out;
  std::ostream& err;
  bool wants_colour = false;
  bool shows_progress = false;
  // Called with the exit status once all is written, before the run's memory is freed. It need not return.
  void (*leave)(int status) = nullptr;
};

// Returns the exit status. The arguments do not include the program's name.
int run_cli(std::vector<std::string> arguments, const Console& console);

}  // namespace prunelint
