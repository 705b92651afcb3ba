// Checks of the files that an editor has open, each through the same run as on the command line.
#pragma once

#include <map>
#include <optional>
#include <string>

#include "workspace/configs.h"
#include "workspace/disk.h"
#include "workspace/run.h"

namespace prunelint {

// Models, macros and property files are read from their buffers. Configuration and catalogs are read as they
// were saved, since they are broken for most of the time that they are being typed.
class Buffers {
 public:
  explicit Buffers(Request request);

  // Paths are absolute, but for a buffer that has no file.
  std::string& text(const std::string& path) { return texts_[path]; }
  const std::string* find(const std::string& path) const;
  void close(const std::string& path) { texts_.erase(path); }
  void reread_disk();

  // These take `text` for the buffer's. The results explain it too, or say in `errors` why it is not checked.
  Results check(const std::string& path, const std::string& text);

  std::string with_safe_fixes(const std::string& path, const std::string& text);

 private:
  RunResults run_on(Request request, const std::string& path, const std::string& text);

  Request request_;
  std::unique_ptr<RememberedFiles> disk_ = std::make_unique<RememberedFiles>();
  std::optional<Configs> configs_;
  std::map<std::string, std::string> texts_;
};

}  // namespace prunelint
