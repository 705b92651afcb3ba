// What is needed of target/manifest.json, which is streamed.
#pragma once

#include <string>

#include "data/document.h"
#include "text/files.h"

namespace prunelint::dbt {

// Its metadata, and of models, snapshots, seeds, sources and macros the fields that are used.
// Throws InputError, naming the line.
std::shared_ptr<const Document> read_manifest(const Files& files, const std::string& path);

// The same, but it stops after the metadata.
std::shared_ptr<const Document> read_manifest_metadata(const Files& files, const std::string& path);

bool is_manifest(const Files& files, const std::string& path);

}  // namespace prunelint::dbt
