// Works out the values that DECLARE and SET assign, and the text that EXECUTE IMMEDIATE runs.
#pragma once

#include <optional>

#include "analysis/names/context.h"
#include "analysis/state/variables.h"
#include "syntax/statement.h"

namespace prunelint {

void assign_variables(Context& context, const ast::SetVariables& statement, Scope& scope);

// Makes the variable for a procedure's parameter from the argument that is passed for it.
Variable variable_from(Context& context, const ast::TypedName& name, const ast::Expr& value, Scope& scope);

// Returns nothing unless the expression is a string made of constants.
std::optional<DerivedText> constant_text(Context& context, const ast::Expr& expr, Scope& scope);
// Such a text has a placeholder for each variable whose value is not known. This says whether all of them
// stand in names.
bool lacks_only_names(const DerivedText& sql);

}  // namespace prunelint
