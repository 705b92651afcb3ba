#pragma once

#include <string>

// Run any text through the Jinja evaluator and the SQLX reader. They abort where a part loses its origin.
namespace prunelint::testing {

void fuzz_jinja(const std::string& source);
void fuzz_sqlx(const std::string& source);

}  // namespace prunelint::testing
