#include "workspace/readers.h"

#include <algorithm>
#include <sstream>
#include <utility>

#include "catalog/table_name.h"
#include "text/ascii.h"
#include "workspace/discovery.h"
#include "workspace/revision.h"

namespace prunelint {
namespace {

// The folder in which the readers of a path's tables are looked for: its project, or else its repository.
std::string surroundings_of(const std::string& absolute, const Files& files) {
  const std::string start = files.is_folder(absolute) ? absolute : parent_of(absolute);
  const std::string root = repository_above(start, files).value_or(absolute_path("."));
  for (std::string folder = start; folder.starts_with(root + "/"); folder = parent_of(folder)) {
    if (std::ranges::any_of(files.list(folder + "/").entries, [](const FolderEntry& entry) {
          return entry.name == kConfigFileName || marks_a_project(entry.name);
        }))
      return folder;
  }
  return lies_in_any(start, {root}) ? root : start;
}

std::string stem_of(const SourceFile& file) {
  const std::string name = file.path().substr(file.path().rfind('/') + 1);
  return name.substr(0, name.find('.'));
}

// A template may give a table another name than its model has. A view passes a change on to its own readers.
Words names_made_by(const Results& results, const std::function<bool(const std::string&)>& is_changed) {
  Words names;
  std::set<std::string> loading;
  for (const ExplainedStatement& statement : results.explained) {
    if (statement.target() != nullptr) loading.insert(statement.scope.file->path());
  }
  for (const ExplainedStatement& statement : results.explained) {
    const std::string& path = statement.scope.file->path();
    if (loading.contains(path) && !is_changed(path)) continue;
    // A file that loads nothing may be one that others include.
    if (!loading.contains(path) && statement.model.empty() && is_changed(path))
      names.insert(stem_of(*statement.scope.file));
    names.insert({statement.model, std::string(last_part(statement.defines))});
    if (statement.target() != nullptr) names.emplace(last_part(statement.target()->table));
  }
  for (const auto& [path, table] : results.declared) {
    if (is_changed(path)) names.emplace(last_part(table->name));
  }
  names.erase("");
  return names;
}

std::vector<SourcePtr> files_around(const std::set<std::string>& named, const Request& request, Files& files,
                                    Configs& configs) {
  std::set<std::string> folders;
  for (const std::string& path : named) folders.insert(shown_path(surroundings_of(path, files)));
  std::erase_if(folders,
                [&named](const std::string& folder) { return lies_in_any(absolute_path(folder), named); });
  if (folders.empty()) return {};
  Frameworks frameworks(files, configs, request.frameworks);
  Workers workers(request.jobs);
  std::vector<SourcePtr> others;
  for (const Input& input :
       discover({folders.begin(), folders.end()}, configs, frameworks, files, workers).inputs) {
    // A property file that mentions a model would bring in all that it lists.
    if (!input.problem.empty() || input.path.ends_with(".yml") || input.path.ends_with(".yaml") ||
        lies_in_any(absolute_path(input.path), named))
      continue;
    try {
      others.push_back(files.source(input.path));
    } catch (const FileError&) {
      continue;  // It is not named, so nobody has asked about it.
    }
  }
  return others;
}

// Takes out the files that mention one of the names, or the stem of a file that is taken.
std::vector<std::string> take_all_downstream(std::vector<SourcePtr>& others, const Words& names) {
  std::map<std::string, std::vector<size_t>, std::less<>> mentioned_in;
  for (const std::string& name : names) mentioned_in[name];
  for (const SourcePtr& file : others) mentioned_in[stem_of(*file)];
  for (size_t index = 0; index < others.size(); ++index) {
    for (std::string_view rest = others[index]->text(); !rest.empty();) {
      const auto length = static_cast<size_t>(std::ranges::find_if_not(rest, is_word_char) - rest.begin());
      if (const auto found = mentioned_in.find(rest.substr(0, length)); found != mentioned_in.end())
        found->second.push_back(index);
      rest.remove_prefix(std::max<size_t>(length, 1));
    }
  }
  std::vector<std::string> paths;
  for (std::vector<std::string> pending(names.begin(), names.end()); !pending.empty();) {
    const std::vector<size_t> readers = std::exchange(mentioned_in[pending.back()], {});
    pending.pop_back();
    for (const size_t index : readers) {
      if (!others[index]) continue;
      pending.push_back(stem_of(*others[index]));
      paths.push_back(std::exchange(others[index], nullptr)->path());
    }
  }
  std::erase(others, nullptr);
  return paths;
}

}  // namespace

bool lies_in_any(const std::string& absolute, const std::set<std::string>& places) {
  return places.contains(absolute) ||
         (absolute.find('/') != std::string::npos && lies_in_any(parent_of(absolute), places));
}

void add_readers(Request& request, RunResults& now,
                 const std::function<bool(const std::string&)>& has_changed, Files& files, Configs& configs) {
  std::set<std::string> named;
  for (const std::string& path : request.paths) named.insert(absolute_path(path));
  std::vector<SourcePtr> others = files_around(named, request, files, configs);
  // A changed macro or setting changes the models that it brings in, which are all that the first run has.
  const std::set<std::string> reached(now.checked_paths.begin(), now.checked_paths.end());
  const auto is_changed = [&](const std::string& path) {
    const std::string absolute = absolute_path(path);
    return reached.contains(path) && (has_changed(absolute) || !lies_in_any(absolute, named));
  };
  // Each round is a run, so a long chain of views is followed by the names of its files.
  constexpr int kExactRounds = 3;
  Words searched;
  for (int round = 0; !others.empty(); ++round) {
    Words names = names_made_by(now, is_changed);
    std::erase_if(names, [&searched](const std::string& name) { return !searched.insert(name).second; });
    const size_t before = request.paths.size();
    if (round >= kExactRounds)
      std::ranges::move(take_all_downstream(others, names), std::back_inserter(request.paths));
    std::erase_if(others, [&](const SourcePtr& file) {
      const bool is_reader = !names.empty() && mentions_any(file->text(), names);
      if (is_reader) request.paths.push_back(file->path());
      return is_reader;
    });
    if (request.paths.size() == before) return;
    std::istringstream nothing;
    now = run(request, files, configs, nothing);
  }
}

}  // namespace prunelint
