// The open documents, what is known of them, and how places in them are told to the client.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "lsp/positions.h"
#include "workspace/buffers.h"

namespace prunelint::lsp {

struct Client {
  Encoding encoding = Encoding::kUtf16;
  bool takes_markdown = false;
  bool takes_versioned_edits = false;
  bool creates_files = false;

  bool watches_files = false;
  bool refreshes_hints = false;
};

struct OpenDocument {
  std::string uri;
  std::string path;
  int64_t version = 0;
  bool is_checked = true;  // others only stand in for their files
  // They are empty when they are out of date.
  std::optional<Results> results;

  bool holds(const Location& location) const;
};

class Session {
 public:
  explicit Session(const Request& request) : buffers(request) {}

  // These take the parameters of the notifications.
  OpenDocument& open(const Json& params);
  OpenDocument* change(const Json& params);
  void close(const Json& params);
  void reread_disk();

  // The one that a request names; null if it is not open, or not ours to check.
  OpenDocument* document_in(const Json& params);
  const std::string& text_of(const OpenDocument& document) { return buffers.text(document.path); }

  // An offset as the analysis counts it, which is without a byte order mark.
  uint32_t offset_in(const OpenDocument& document, const Json& position);
  Json range_of(const Location& location) const;
  std::string uri_of(const SourceFile& file) const;
  Json workspace_edit(const std::vector<FileEdits>& files) const;

  Client client;
  Buffers buffers;
  std::map<std::string, OpenDocument> documents;  // by path

 private:
  void outdate_all();
};

}  // namespace prunelint::lsp
