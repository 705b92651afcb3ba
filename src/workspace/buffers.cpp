#include "workspace/buffers.h"

#include <sstream>
#include <utility>

#include "check/baseline.h"
#include "workspace/overlay.h"

namespace prunelint {

Buffers::Buffers(Request request) : request_(std::move(request)) {
  request_.selection.validate();
  request_.paths = {"-"};
  request_.stdin_origin = InputOrigin::kWithFolder;
  request_.jobs = 1;
  request_.frameworks.memory = std::make_shared<std::map<std::string, std::any>>();
  request_.analysis.explain = true;
}

const std::string* Buffers::find(const std::string& path) const {
  const auto found = texts_.find(path);
  return found == texts_.end() ? nullptr : &found->second;
}

void Buffers::reread_disk() {
  configs_.reset();
  disk_ = std::make_unique<RememberedFiles>();
}

RunResults Buffers::run_on(Request request, const std::string& path, const std::string& text) {
  request.stdin_name = path;
  OverlayFiles files(*disk_);
  for (const auto& [other, buffer] : texts_) files.put(other, buffer);
  std::istringstream input(text);
  RunResults results;
  try {
    if (!configs_) configs_.emplace(*disk_, request.config, request.catalogs);
    results = run(request, files, *configs_, input);
    results.state.clear();
    if (!results.configured_baseline.empty())
      Baseline(*disk_, results.configured_baseline, true).apply(results, request.selection);
  } catch (const InputError& error) {
    reread_disk();
    results.errors.emplace_back(error.what());
  }
  return results;
}

Results Buffers::check(const std::string& path, const std::string& text) {
  return run_on(request_, path, text);
}

std::string Buffers::with_safe_fixes(const std::string& path, const std::string& text) {
  Request request = request_;
  request.fixing = Request::Fixing::kWrite;
  return run_on(std::move(request), path, text).fixed_stdin.value_or(text);
}

}  // namespace prunelint
