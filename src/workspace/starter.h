#pragma once

#include <string>

#include "text/files.h"

namespace prunelint {

struct Starter {
  std::string found;  // what the folder holds, in words
  std::string config;
};

// A short prunelint.toml for the working directory. Throws InputError.
Starter starter_config(Files& files);

}  // namespace prunelint
