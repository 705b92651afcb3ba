#include "lsp/session.h"

#include <algorithm>
#include <utility>

#include "text/unicode.h"
#include "workspace/discovery.h"

namespace prunelint::lsp {
namespace {

std::string uri_in(const Json& params) { return params.at("textDocument").at("uri"); }

// A document that has no file is given a name in the working folder.
std::string path_in(const Json& params) {
  const std::string uri = uri_in(params);
  const std::optional<std::string> path = path_of_uri(uri);
  return path ? *path : absolute_path(formatted("untitled-{:016x}", std::hash<std::string>()(uri)));
}

}  // namespace

bool OpenDocument::holds(const Location& location) const {
  return location.file && (location.file->path() == path || absolute_path(location.file->path()) == path);
}

void Session::outdate_all() {
  for (auto& [path, document] : documents) document.results.reset();
}

void Session::reread_disk() {
  buffers.reread_disk();
  outdate_all();
}

OpenDocument& Session::open(const Json& params) {
  const Json& item = params.at("textDocument");
  OpenDocument document{uri_in(params), path_in(params), item.value("version", int64_t{0})};
  document.is_checked =
      is_input(document.path) || item.value("languageId", "").find("sql") != std::string::npos;
  std::string text = item.at("text");
  buffers.text(document.path) = std::move(text);
  reread_disk();
  return documents[path_in(params)] = std::move(document);
}

OpenDocument* Session::change(const Json& params) {
  const auto found = documents.find(path_in(params));
  if (found == documents.end()) return nullptr;
  OpenDocument& document = found->second;
  std::string text = text_of(document);
  for (const Json& each : params.at("contentChanges")) apply_change(text, each, client.encoding);
  document.version = params.at("textDocument").value("version", document.version);
  buffers.text(document.path) = std::move(text);
  outdate_all();
  return &document;
}

void Session::close(const Json& params) {
  const std::string path = path_in(params);
  documents.erase(path);
  buffers.close(path);
  reread_disk();
}

OpenDocument* Session::document_in(const Json& params) {
  const auto found = documents.find(path_in(params));
  return found == documents.end() || !found->second.is_checked ? nullptr : &found->second;
}

uint32_t Session::offset_in(const OpenDocument& document, const Json& position) {
  const std::string& text = text_of(document);
  const size_t mark = text.starts_with(kByteOrderMark) ? kByteOrderMark.size() : 0;
  return static_cast<uint32_t>(std::max(offset_at(text, position, client.encoding), mark) - mark);
}

Json Session::range_of(const Location& location) const {
  const std::string* buffer = buffers.find(absolute_path(location.file->path()));
  const auto position = [&](uint32_t offset) {
    Json at = position_at(*location.file, offset, client.encoding);
    if (at["line"] == 0 && buffer != nullptr && buffer->starts_with(kByteOrderMark))
      at["character"] = at["character"].get<size_t>() + count_units(kByteOrderMark, client.encoding);
    return at;
  };
  return {{"start", position(location.span.begin)}, {"end", position(location.span.end)}};
}

// Clients escape in different ways, so an open document keeps the spelling that it came with.
std::string Session::uri_of(const SourceFile& file) const {
  const auto found = documents.find(absolute_path(file.path()));
  return found != documents.end() ? found->second.uri : uri_of_path(file.path());
}

Json Session::workspace_edit(const std::vector<FileEdits>& files) const {
  Json changes;
  for (const auto& [file, edits, is_new] : files) {
    Json list = Json::array();
    for (const TextEdit& edit : edits)
      list.push_back({{"range", range_of({file, edit.span})}, {"newText", valid_utf8(edit.text)}});
    if (!client.takes_versioned_edits && !client.creates_files) {
      changes["changes"][uri_of(*file)] = std::move(list);
      continue;
    }
    const auto open = documents.find(absolute_path(file->path()));
    const Json document{{"uri", uri_of(*file)},
                        {"version", open != documents.end() ? Json(open->second.version) : Json()}};
    if (is_new) changes["documentChanges"].push_back({{"kind", "create"}, {"uri", uri_of(*file)}});
    changes["documentChanges"].push_back({{"textDocument", document}, {"edits", std::move(list)}});
  }
  return changes;
}

}  // namespace prunelint::lsp
