// Streams target/manifest.json, and keeps only what is needed.
#pragma once

#include <string>

#include "data/document.h"
#include "text/files.h"

namespace prunelint::dbt {

// Keeps the metadata and the used fields of nodes, sources and macros. Throws InputError, naming the line.
std::shared_ptr<const Document> read_manifest(const Files& files, const std::string& path);

// Works like `read_manifest`, but stops after the metadata.
std::shared_ptr<const Document> read_manifest_metadata(const Files& files, const std::string& path);

bool is_manifest(const Files& files, const std::string& path);

}  // namespace prunelint::dbt
