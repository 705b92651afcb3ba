#pragma once

#include <string>

namespace prunelint::testing {

// Runs real git in the working folder, and fails the test if git does.
void git(const std::string& arguments);
// Makes the folder a repository, with all that it holds in one commit on `main`.
void commit_all(const std::string& folder = ".");
// Replaces the first such text in the file.
void change(const std::string& path, const std::string& from, const std::string& to);

}  // namespace prunelint::testing
