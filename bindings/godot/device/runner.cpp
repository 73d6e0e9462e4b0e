#include "device/runner.h"

#include <future>

#include "bind/costs.h"

namespace godot {
namespace {

Runner* the_runner = nullptr;
thread_local std::string runner_error;

bool is_on_render_thread() { return rendering_server().call("is_on_render_thread").is_true(); }

OozeResult result_of(const auto& work) {
    try {
        work();
        return OOZE_OK;
    } catch (const std::exception& failure) {
        runner_error = failure.what();
        return OOZE_GPU_ERROR;
    }
}

/// A list, with all that it points to.
class KeptCommands {
public:
    explicit KeptCommands(std::span<const OozeGpuCommand> given) : commands(given.begin(), given.end()) {
        for (OozeGpuCommand& command : commands) {
            if (command.type == OOZE_GPU_UPLOAD) keep(command.as.upload.data, command.as.upload.size);
            if (command.type != OOZE_GPU_DISPATCH) continue;
            OozeGpuArguments& arguments = command.as.dispatch.arguments;
            keep(arguments.bindings, arguments.binding_count * sizeof(OozeGpuBinding));
            keep(arguments.constants, arguments.constant_size);
        }
    }

    std::vector<OozeGpuCommand> commands;

private:
    template <class T>
    void keep(const T*& data, size_t size) {
        const auto* first = reinterpret_cast<const std::byte*>(data);
        data = reinterpret_cast<const T*>(copies_.emplace_back(first, first + size).data());
    }

    std::deque<std::vector<std::byte>> copies_;
};

} // namespace

Runner::Runner()
    : handle_{
          .version = OOZE_GPU_VERSION,
          .user = this,
          .new_id = [](void* user) { return static_cast<Runner*>(user)->new_id(); },
          .submit =
              [](void* user, const OozeGpuCommand* commands, size_t count) {
                  return result_of([&] { static_cast<Runner*>(user)->submit({commands, count}); });
              },
          .read = [](void* user, OozeGpuId result, void* data,
                     size_t size) { return result_of([&] { static_cast<Runner*>(user)->read(result, data, size); }); },
          .error = [](void*) { return runner_error.c_str(); }} {}

Runner* Runner::shared() {
    // Mobile has a device too, but draws in subpasses that no compute work may come between.
    const Value server = rendering_server();
    if (the_runner == nullptr && !server.call("get_rendering_device").is_null() &&
        server.call("get_current_rendering_method").text() == "forward_plus")
        the_runner = new Runner;
    return the_runner;
}

void Runner::shut_down() {
    if (the_runner == nullptr) return;
    the_runner->post_and_wait([] { the_runner->replayer_.reset(); });
    rendering_server().call("force_sync");
    delete std::exchange(the_runner, nullptr);
}

Replayer& Runner::replayer() {
    if (!replayer_) replayer_ = std::make_unique<Replayer>(rendering_server().call("get_rendering_device"));
    return *replayer_;
}

void Runner::post(std::function<void()> job) {
    {
        const std::scoped_lock lock(mutex_);
        posted_.push_back(std::move(job));
    }
    if (is_on_render_thread()) return run_posted();
    rendering_server().call("call_on_render_thread", Value::callable([this](Arguments) { run_posted(); }));
}

void Runner::post_and_wait(const std::function<void()>& job) {
    const auto task = std::make_shared<std::packaged_task<void()>>(job);
    std::future<void> done = task->get_future();
    post([task] { (*task)(); });
    done.get();
}

void Runner::run_posted() {
    for (std::unique_lock lock(mutex_); !posted_.empty(); lock.lock()) {
        const std::function<void()> job = std::move(posted_.front());
        posted_.pop_front();
        lock.unlock();
        const Charge charge(Cost::kRunner);
        guarded(job);
    }
}

void Runner::submit(std::span<const OozeGpuCommand> commands) {
    const Charge charge(Cost::kRunner);
    if (is_on_render_thread()) {
        run_posted();
        for (const OozeGpuCommand& command : commands) replayer().run(command);
        return;
    }
    post([this, kept = std::make_shared<KeptCommands>(commands)] {
        for (const OozeGpuCommand& command : kept->commands) replayer().run(command);
    });
}

void Runner::read(OozeGpuId result, void* data, size_t size) {
    const Charge charge(is_on_render_thread() ? Cost::kRunner : Cost::kWaiting);
    post_and_wait([&] {
        if (!replayer().has(result)) {
            const Charge stall(Cost::kWaiting);
            replayer().finish_all();
        }
        replayer().take(result, data, size);
    });
}

} // namespace godot
