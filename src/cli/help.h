// The voice of `--help` and of errors in the arguments.
#pragma once

#include <CLI/CLI.hpp>
#include <string>

namespace prunelint {

// For the app and the commands that are added to it afterwards.
void set_help_style(CLI::App& app);

CLI::Validator count_from(int64_t least, int64_t most = INT64_MAX);

std::string describe_misuse(const CLI::App& app, const CLI::ParseError& error);

}  // namespace prunelint
