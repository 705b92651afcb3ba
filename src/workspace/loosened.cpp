#include "workspace/loosened.h"

#include <algorithm>

#include "frontends/table.h"
#include "lint/loosening.h"
#include "text/format.h"
#include "text/glob.h"
#include "workspace/readers.h"

namespace prunelint {

std::vector<Loosening> loosened_settings(const Revision& revision, const Files& files, const Configs& configs,
                                         const ResolvedConfig& config) {
  const auto old_text = [&](const std::string& path) {
    const auto found = revision.changed.find(path);
    return found != revision.changed.end() ? found->second() : "";
  };
  const auto differs = [&](const std::string& path) {
    return path.starts_with(revision.root + "/") && !revision.unchanged.contains(path) && files.exists(path);
  };
  std::vector<Loosening> loosened;
  for (const std::string& path : configs.paths()) {
    if (!differs(path)) continue;
    for (std::string& words : loosened_between(old_text(path), files.source(path)->text()))
      loosened.push_back({shown_path(path), std::move(words)});
  }
  const std::string baseline = absolute_path(config.folder + config.config.baseline);
  if (!config.config.baseline.empty() && differs(baseline) &&
      files.read(baseline).size() > old_text(baseline).size())
    loosened.push_back({shown_path(baseline), "accepts more findings in the baseline"});
  return loosened;
}

std::vector<Loosening> newly_ignored(const Revision& revision, const Files& files) {
  std::map<std::string, std::vector<std::string_view>> inputs_below;
  const auto note = [&](const std::string& path) {
    if (frontend_for(path) != frontends().data()) return;
    for (std::string folder = parent_of(path); lies_in_any(folder, {revision.root});
         folder = parent_of(folder)) {
      inputs_below[folder].push_back(path);
      if (folder == revision.root) break;
    }
  };
  std::ranges::for_each(revision.unchanged, note);
  for (const auto& [path, bytes] : revision.changed) note(path);
  std::vector<Loosening> ignored;
  for (const auto& [folder, inputs] : inputs_below) {
    for (const std::string& list : {folder + "/.gitignore", folder + "/.dbtignore"}) {
      if (revision.unchanged.contains(list) || !files.exists(list)) continue;
      const auto old = revision.changed.find(list);
      IgnoreRules was;
      IgnoreRules is;
      was.add_lines(old != revision.changed.end() ? old->second() : "");
      is.add_lines(files.read(list));
      for (const std::string_view path : inputs) {
        const std::string_view relative = path.substr(folder.size() + 1);
        if (is.hides(relative) && !was.hides(relative) && files.exists(std::string(path)))
          ignored.push_back({shown_path(list), formatted("ignores {}", relative)});
      }
    }
  }
  return ignored;
}

}  // namespace prunelint
