#include "frontends/dataform/sandbox.h"

#include <quickjs.h>

#include <atomic>
#include <condition_variable>
#include <cstring>
#include <mutex>
#include <utility>

#include "dataform_api.h"
#include "text/format.h"
#include "text/input_limits.h"

namespace prunelint::dataform {

struct Sandbox::Channel {
  Loader loader;
  std::mutex mutex;
  std::condition_variable changed;
  std::optional<std::pair<std::string, std::string>> request;
  std::optional<Reply> reply;
  std::atomic<bool> closed = false;  // the loader may be gone
  bool finished = false;
};

class Sandbox::Engine {
 public:
  explicit Engine(Channel& channel)
      : channel_(channel), runtime_(JS_NewRuntime()), context_(JS_NewContext(runtime_)) {
    JS_SetMemoryLimit(runtime_, limits::kScriptMemory);
    JS_SetMaxStackSize(runtime_, limits::kScriptStack);
    JS_SetInterruptHandler(
        runtime_,
        [](JSRuntime* /*runtime*/, void* shared) { return static_cast<Channel*>(shared)->closed ? 1 : 0; },
        &channel);
    JS_SetContextOpaque(context_, &channel);
    const JSValue api =
        JS_Eval(context_, kDataformApi, std::strlen(kDataformApi), "<api>", JS_EVAL_TYPE_GLOBAL);
    JSValue loader = JS_NewCFunction(context_, load, "load", 1);
    steps_ = JS_Call(context_, api, JS_UNDEFINED, 1, &loader);
    JS_FreeValue(context_, loader);
    JS_FreeValue(context_, api);
  }
  Engine(const Engine&) = delete;
  Engine& operator=(const Engine&) = delete;

  ~Engine() {
    JS_FreeValue(context_, steps_);
    JS_FreeContext(context_);
    JS_FreeRuntime(runtime_);
  }

  void serve() {
    std::unique_lock lock(channel_.mutex);
    while (true) {
      channel_.changed.wait(lock, [this] { return channel_.request || channel_.closed; });
      if (!channel_.request) return;
      const auto [step, argument] = *std::exchange(channel_.request, std::nullopt);
      lock.unlock();
      Reply reply = run(step, argument);
      lock.lock();
      channel_.reply = std::move(reply);
      channel_.changed.notify_all();
    }
  }

 private:
  // Frees the value.
  static std::string text_of(JSContext* context, JSValue value) {
    size_t size = 0;
    const char* bytes = JS_ToCStringLen(context, &size, value);
    std::string text = bytes != nullptr ? std::string(bytes, size) : "";
    if (bytes == nullptr) JS_FreeValue(context, JS_GetException(context));
    JS_FreeCString(context, bytes);
    JS_FreeValue(context, value);
    return text;
  }

  static JSValue load(JSContext* context, JSValueConst /*self*/, int /*count*/, JSValueConst* arguments) {
    Channel& channel = *static_cast<Channel*>(JS_GetContextOpaque(context));
    const std::string path = text_of(context, JS_DupValue(context, arguments[0]));
    std::optional<std::string> code;
    try {
      const std::scoped_lock lock(channel.mutex);
      if (!channel.closed) code = channel.loader(path);
    } catch (const std::exception& error) {
      return JS_ThrowReferenceError(context, "%s", error.what());
    }
    return code ? JS_Eval(context, code->c_str(), code->size(), path.c_str(), JS_EVAL_TYPE_GLOBAL)
                : JS_UNDEFINED;
  }

  Reply run(const std::string& step, const std::string& argument) {
    const JSValue function = JS_GetPropertyStr(context_, steps_, step.c_str());
    JSValue given = JS_NewStringLen(context_, argument.data(), argument.size());
    const JSValue result = JS_Call(context_, function, steps_, 1, &given);
    JS_FreeValue(context_, given);
    JS_FreeValue(context_, function);
    if (JS_IsException(result) == 0) return {text_of(context_, result)};

    const JSValue error = JS_GetException(context_);
    Reply reply;
    if (JS_IsError(context_, error) != 0)
      reply.stack = text_of(context_, JS_GetPropertyStr(context_, error, "stack"));
    // With no memory left, not even the error can be made.
    const bool is_null = JS_IsNull(error) != 0;
    reply.error = text_of(context_, error);
    if (is_null || reply.error.empty() || reply.error == "InternalError: out of memory") {
      reply.error = formatted("it is past the limit of {} MiB of memory", limits::kScriptMemory >> 20);
      reply.is_fatal = true;
    }
    return reply;
  }

  Channel& channel_;
  JSRuntime* runtime_;
  JSContext* context_;
  JSValue steps_{};
};

Sandbox::Sandbox(Loader loader)
    : channel_(new Channel{std::move(loader)}), thread_([channel = channel_] {
        Engine(*channel).serve();
        const std::scoped_lock lock(channel->mutex);
        channel->finished = true;
        channel->changed.notify_all();
      }) {}

Sandbox::~Sandbox() {
  std::unique_lock lock(channel_->mutex);
  channel_->closed = true;
  channel_->changed.notify_all();
  const bool finished =
      channel_->changed.wait_for(lock, std::chrono::milliseconds(500), [this] { return channel_->finished; });
  lock.unlock();
  if (finished) thread_.join();
}

Sandbox::Reply Sandbox::call(const std::string& step, const std::string& argument,
                             std::chrono::milliseconds patience) {
  std::unique_lock lock(channel_->mutex);
  channel_->request.emplace(step, argument);
  channel_->changed.notify_all();
  channel_->changed.wait_for(lock, patience, [this] { return channel_->reply.has_value(); });
  return std::exchange(channel_->reply, std::nullopt)
      .value_or(Reply{{}, formatted("it is past the limit of {} ms", patience.count()), {}, true});
}

}  // namespace prunelint::dataform
