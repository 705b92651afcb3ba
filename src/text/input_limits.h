// Input past these limits is refused. docs/limits.md lists them.
#pragma once

#include <cstddef>
#include <stdexcept>

namespace prunelint {

namespace limits {
inline constexpr size_t kFileBytes = size_t{32} << 20;
inline constexpr size_t kMessageBytes = 2 * kFileBytes;
inline constexpr size_t kCatalogRecordBytes = 8 * kFileBytes;
inline constexpr size_t kAuditQueryBytes = size_t{64} << 20;
inline constexpr size_t kStatementTokens = 1'000'000;
inline constexpr size_t kNesting = 500;
inline constexpr size_t kQueryChain = 700;
inline constexpr size_t kViewsBehindDefinition = 4;
inline constexpr size_t kUnionsOfFollowedModel = 50;
inline constexpr size_t kStackBytes = size_t{8} << 20;
// This caps expression nesting and query chains together, so that a walk through both fits that stack.
inline constexpr size_t kCombinedDepth = 1'600;
inline constexpr size_t kAnalysisSteps = 20'000'000;
inline constexpr size_t kFixCheckSteps = 200'000;
inline constexpr size_t kFixCheckRoutes = 128;
inline constexpr size_t kFixCheckTrials = 64;
inline constexpr size_t kDynamicBytes = size_t{4} << 20;
inline constexpr size_t kDynamicDepth = 4;
inline constexpr size_t kCallDepth = 8;
inline constexpr size_t kTemplateSteps = 2'000'000;
inline constexpr size_t kTemplateOutput = size_t{8} << 20;
inline constexpr size_t kTemplateNesting = 100;
inline constexpr size_t kTemplateDepth = 600;
inline constexpr size_t kTemplateBranches = 32;
inline constexpr size_t kTomlKeyParts = 64;
inline constexpr size_t kYamlValues = 1'000'000;
inline constexpr size_t kScriptMilliseconds = 2'000;
inline constexpr size_t kScriptStops = 5;
inline constexpr size_t kProjectSeconds = 30;
inline constexpr size_t kScriptMemory = size_t{256} << 20;
inline constexpr size_t kScriptStack = size_t{1} << 20;
inline constexpr size_t kScriptActions = 50'000;
inline constexpr size_t kFindingsPerFile = 10'000;
inline constexpr size_t kReportedSyntaxErrors = 1'000;
inline constexpr size_t kUnparsedStatements = 20'000;
}  // namespace limits

// The message completes "not analysed: ".
class LimitExceeded : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace prunelint
