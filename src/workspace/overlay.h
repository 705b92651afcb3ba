#pragma once

#include <map>
#include <string>

#include "check/round.h"
#include "text/files.h"

namespace prunelint {

// A store in which some files have other contents, or are new: standard input, or text with fixes applied.
class OverlayFiles final : public Files {
 public:
  explicit OverlayFiles(Files& base, const EditedFiles& edited = {});

  void put(const std::string& path, std::string bytes);

  std::string read(const std::string& path) const override;
  std::unique_ptr<std::istream> open(const std::string& path) const override;
  std::string real_path(const std::string& path) const override;
  bool exists(const std::string& path) const override { return find(path) != nullptr || base_.exists(path); }
  Listing list(const std::string& folder) const override;
  bool is_link(const std::string& path) const override { return base_.is_link(path); }
  std::string refusal_of(const std::string& path) const override { return base_.refusal_of(path); }
  std::vector<std::string> replace(const std::vector<Replacement>& files) override {
    return base_.replace(files);
  }

 private:
  const std::string* find(const std::string& path) const;

  Files& base_;
  std::map<std::string, std::string> by_absolute_path_;
};

}  // namespace prunelint
