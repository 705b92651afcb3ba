// The life cycle, and the order of work: messages first, then the document last edited, then the others.
#include "lsp/server.h"

#include <algorithm>
#include <cerrno>
#include <csignal>
#include <utility>

#include "lsp/features.h"
#include "lsp/inbox.h"

namespace prunelint::lsp {
namespace {

constexpr std::chrono::milliseconds kClientPollInterval(1'000);
constexpr const char* kWatchedFiles =
    "**/*.{sql,j2,jinja,jinja2,sqlx,bqsql,bq,js,yml,yaml,toml,json,jsonl,csv,tfstate,tf,tfvars,tftpl,py}";

bool is_running([[maybe_unused]] int process) {
#ifdef _WIN32
  return true;
#else
  return kill(process, 0) == 0 || errno != ESRCH;
#endif
}

Client client_with(const Json& capabilities) {
  const Json& formats = member(capabilities, {"textDocument", "hover", "contentFormat"});
  const Json& operations = member(capabilities, {"workspace", "workspaceEdit", "resourceOperations"});
  return {choose_encoding(member(capabilities, {"general", "positionEncodings"})),
          std::find(formats.begin(), formats.end(), "markdown") != formats.end(),
          member(capabilities, {"workspace", "workspaceEdit", "documentChanges"}) == true,
          std::find(operations.begin(), operations.end(), "create") != operations.end(),
          member(capabilities, {"workspace", "didChangeWatchedFiles", "dynamicRegistration"}) == true,
          member(capabilities, {"workspace", "inlayHint", "refreshSupport"}) == true};
}

class Server {
 public:
  Server(const Request& request, std::string_view version, std::istream& in, std::ostream& out)
      : session_(request), version_(version), inbox_(in), out_(out) {}

  int run() {
    while (true) {
      OpenDocument* outdated = next_outdated();
      const std::optional<Message> message =
          inbox_.take(outdated != nullptr ? std::chrono::milliseconds() : kClientPollInterval);
      if (message && message->method == "exit") return stage_ == Stage::kShutDown ? 0 : 1;
      if (message) {
        handle(*message);
      } else if (outdated != nullptr) {
        check(*outdated);
      } else if (client_process_ > 0 && !is_running(client_process_)) {
        return 1;
      }
    }
  }

 private:
  enum class Stage : uint8_t { kNew, kServing, kShutDown };

  OpenDocument* next_outdated() {
    OpenDocument* next = nullptr;
    for (auto& [path, document] : session_.documents) {
      if (document.is_checked && !document.results && (next == nullptr || path == last_edited_))
        next = &document;
    }
    return stage_ == Stage::kServing ? next : nullptr;
  }

  void handle(const Message& message) {
    if (message.fault) {
      refuse(message, *message.fault);
      return;
    }
    try {
      if (!message.method.empty() && !message.id.is_null()) {
        write_message(out_, {{"id", message.id}, {"result", answer(message)}});
      } else if (stage_ == Stage::kServing) {
        take_notice(message.method, message.params);
      }
    } catch (const Refusal& refusal) {
      refuse(message, refusal);
    } catch (const Json::exception& error) {
      refuse(message, {ErrorCode::kInvalidParams, error.what()});
    } catch (const std::exception& error) {
      refuse(message, {ErrorCode::kInternalError, error.what()});
    }
  }

  // A notification cannot be answered, so its fault is logged.
  void refuse(const Message& message, const Refusal& refusal) {
    if (message.fault || !message.id.is_null()) {
      write_message(out_,
                    {{"id", message.id}, {"error", {{"code", refusal.code}, {"message", refusal.what()}}}});
    } else {
      notify("window/logMessage", {{"type", 1}, {"message", message.method + ": " + refusal.what()}});
    }
  }

  Json answer(const Message& request) {
    if (request.method == "initialize" && stage_ == Stage::kNew) return initialize(request.params);
    if (stage_ == Stage::kNew) throw Refusal(ErrorCode::kNotInitialized, "`initialize` must come first");
    if (stage_ == Stage::kShutDown || request.method == "initialize")
      throw Refusal(ErrorCode::kInvalidRequest, formatted("it is too late for `{}`", request.method));
    if (request.method == "shutdown") {
      while (OpenDocument* outdated = next_outdated()) check(*outdated);
      stage_ = Stage::kShutDown;
      return nullptr;
    }
    static const std::map<std::string_view, decltype(&hover)> kFeatures = {
        {"textDocument/codeAction", code_actions},
        {"textDocument/hover", hover},
        {"textDocument/inlayHint", inlay_hints}};
    const auto feature = kFeatures.find(request.method);
    if (feature == kFeatures.end())
      throw Refusal(ErrorCode::kMethodNotFound, formatted("unknown method `{}`", request.method));
    stop_if_cancelled(request);
    OpenDocument* document = session_.document_in(request.params);
    if (document == nullptr) return nullptr;
    if (!document->results) check(*document);
    stop_if_cancelled(request);
    return feature->second(session_, *document, request.params);
  }

  void stop_if_cancelled(const Message& request) const {
    const auto cancels_it = [&request](const Message& later) {
      return later.method == "$/cancelRequest" && member(later.params, {"id"}) == request.id;
    };
    if (inbox_.holds(cancels_it)) throw Refusal(ErrorCode::kCancelled, "the request was cancelled");
  }

  Json initialize(const Json& params) {
    session_.client = client_with(member(params, {"capabilities"}));
    // From inside a container, the client's process is never to be seen.
    const Json& process = member(params, {"processId"});
    if (process.is_number_unsigned() && process.get<int>() > 0 && is_running(process))
      client_process_ = process;
    stage_ = Stage::kServing;
    const Json capabilities{
        {"positionEncoding", name_of(session_.client.encoding)},
        {"textDocumentSync", {{"openClose", true}, {"change", 2}, {"save", true}}},
        {"codeActionProvider", {{"codeActionKinds", Json::array({"quickfix", kFixAllKind})}}},
        {"hoverProvider", true},
        {"inlayHintProvider", true},
        {"workspace", {{"workspaceFolders", {{"supported", true}, {"changeNotifications", true}}}}}};
    return {{"capabilities", capabilities}, {"serverInfo", {{"name", "prunelint"}, {"version", version_}}}};
  }

  void take_notice(const std::string& method, const Json& params) {
    if (method == "initialized" && session_.client.watches_files) {
      const Json watch{{"id", "files"},
                       {"method", "workspace/didChangeWatchedFiles"},
                       {"registerOptions", {{"watchers", Json::array({{{"globPattern", kWatchedFiles}}})}}}};
      ask("client/registerCapability", {{"registrations", Json::array({watch})}});
    } else if (method == "textDocument/didOpen") {
      last_edited_ = session_.open(params).path;
    } else if (method == "textDocument/didChange") {
      if (const OpenDocument* document = session_.change(params)) last_edited_ = document->path;
    } else if (method == "textDocument/didClose") {
      session_.close(params);
      publish(
          {{"uri", params.at("textDocument").at("uri").get<std::string>()}, {"diagnostics", Json::array()}});
    } else if (method == "textDocument/didSave" || method.starts_with("workspace/did")) {
      session_.reread_disk();
      last_edited_.clear();
    }
  }

  void check(OpenDocument& document) {
    Json diagnostics;
    try {
      document.results = session_.buffers.check(document.path, session_.text_of(document));
      diagnostics = diagnostics_of(session_, document);
    } catch (const std::exception& error) {
      document.results = Results{.errors = {error.what()}};
      diagnostics = Json::array();
      notify("window/logMessage", {{"type", 1}, {"message", document.path + ": " + error.what()}});
    }
    const auto outdates_it = [&document](const Message& later) {
      return later.method == "textDocument/didChange" &&
             member(later.params, {"textDocument", "uri"}) == document.uri;
    };
    if (inbox_.holds(outdates_it)) return;
    publish({{"uri", document.uri}, {"version", document.version}, {"diagnostics", std::move(diagnostics)}});
    // A client asks for hints by itself only in the document that it has changed.
    hints_are_old_ = hints_are_old_ || document.path != last_edited_;
    if (next_outdated() == nullptr && std::exchange(hints_are_old_, false) && session_.client.refreshes_hints)
      ask("workspace/inlayHint/refresh", nullptr);
  }

  void publish(Json params) { notify("textDocument/publishDiagnostics", std::move(params)); }

  void notify(std::string_view method, Json params) {
    write_message(out_, {{"method", method}, {"params", std::move(params)}});
  }

  void ask(std::string_view method, Json params) {
    Json request{{"id", ++requests_sent_}, {"method", method}};
    if (!params.is_null()) request["params"] = std::move(params);
    write_message(out_, std::move(request));
  }

  Session session_;
  std::string_view version_;
  Inbox inbox_;
  std::ostream& out_;
  Stage stage_ = Stage::kNew;
  std::string last_edited_;
  bool hints_are_old_ = false;
  int client_process_ = 0;
  int64_t requests_sent_ = 0;
};

}  // namespace

int serve(const Request& request, std::string_view version, std::istream& in, std::ostream& out) {
  return Server(request, version, in, out).run();
}

}  // namespace prunelint::lsp
