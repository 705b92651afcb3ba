#include "cli/help.h"

#include <memory>

#include "catalog/calendar.h"
#include "text/format.h"
#include "text/suggest.h"

namespace prunelint {
namespace {

// Shows what an option takes, without the types and ranges of its implementation.
class PlainFormatter final : public CLI::Formatter {
 public:
  std::string make_option_opts(const CLI::Option* option) const override {
    const std::string type = option->get_type_name();
    const size_t choices = type.find('{');
    if (choices != std::string::npos) return " " + type.substr(choices);
    if (option->get_items_expected_max() == 0 || !option->nonpositional()) return {};
    return " " + type.substr(0, type.find(':')) + (option->get_required() ? " (required)" : "");
  }
};

}  // namespace

void set_help_style(CLI::App& app) {
  const auto formatter = std::make_shared<PlainFormatter>();
  formatter->label("POSITIONALS", "ARGUMENTS");
  formatter->label("SUBCOMMAND", "COMMAND");
  app.formatter(formatter);
  app.group("COMMANDS");
  app.set_help_flag("-h,--help", "Print this help");
}

CLI::Validator count_from(int64_t least, int64_t most) {
  const auto test = [least, most](const std::string& text) {
    const std::optional<int64_t> number = parse_integer(text);
    if (number >= least && number <= most) return std::string();
    return formatted("`{}` is not a whole number from {}{}", text, least,
                     most < INT64_MAX ? formatted(" to {}", most) : " up");
  };
  return {test, ""};
}

std::string describe_misuse(const CLI::App& app, const CLI::ParseError& error) {
  const CLI::App& command = app.get_subcommands().empty() ? app : *app.get_subcommands()[0];
  const std::string help =
      formatted("see `prunelint {}--help`", &command == &app ? "" : command.get_name() + " ");
  const std::vector<std::string> extras = app.remaining(true);
  if (extras.empty() || dynamic_cast<const CLI::ExtrasError*>(&error) == nullptr)
    return formatted("{}; {}", error.what(), help);

  const bool is_option = extras[0].starts_with('-');
  if (!is_option && &command != &app) return formatted("`{}` is one argument too many; {}", extras[0], help);
  std::vector<std::string> names;
  for (const CLI::Option* option : command.get_options()) {
    if (is_option && option->nonpositional()) names.push_back(option->get_name());
  }
  for (const CLI::App* each : app.get_subcommands([](const CLI::App*) { return true; })) {
    if (!is_option) names.push_back(each->get_name());
  }
  const std::vector<std::string_view> choices(names.begin(), names.end());
  return formatted("unknown {} `{}`; the nearest is `{}`; {}", is_option ? "option" : "command", extras[0],
                   nearest(extras[0], choices), help);
}

}  // namespace prunelint
