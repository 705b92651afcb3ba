#include "frontends/project_files.h"

namespace prunelint {

SourcePtr ProjectFiles::read(const std::string& path) const {
  try {
    return store.source(path);
  } catch (const FileError& error) {
    SourcePtr empty = std::make_shared<SourceFile>(path, "");
    report(empty, problem_of(error));
    return empty;
  }
}

std::shared_ptr<const Document> ProjectFiles::parse(SourcePtr yaml) const {
  std::shared_ptr<const Document> document = parse_yaml(std::move(yaml));
  if (document->problem) report(document->file, *document->problem);
  return document;
}

void ProjectFiles::report(const SourcePtr& file, Problem problem) const {
  const std::scoped_lock lock(mutex_);
  std::pair key(file->path(), problem.message);
  problems_.try_emplace(std::move(key), problem_unit(file, std::move(problem)));
}

std::vector<Unit> ProjectFiles::problems() const {
  const std::scoped_lock lock(mutex_);
  std::vector<Unit> units;
  units.reserve(problems_.size());
  for (const auto& entry : problems_) units.push_back(entry.second);
  return units;
}

}  // namespace prunelint
