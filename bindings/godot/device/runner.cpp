#include "device/runner.h"

#include <future>

#include "bind/category_timer.h"

namespace godot {
namespace {

GodotRunner* shared_runner = nullptr;
thread_local std::string runner_error;

bool is_on_render_thread() {
    thread_local const bool is_on = rendering_server().call("is_on_render_thread").is_true();
    return is_on;
}

OozeResult result_of(const auto& work) {
    try {
        work();
        return OOZE_OK;
    } catch (const std::exception& failure) {
        runner_error = failure.what();
        return OOZE_GPU_ERROR;
    }
}

/// A deep copy of a command list, including the data that the commands point to.
class CopiedCommands {
public:
    explicit CopiedCommands(std::span<const OozeGpuCommand> given) : commands(given.begin(), given.end()) {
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

GodotRunner::GodotRunner()
    : handle_{.version = OOZE_GPU_VERSION,
              .user = this,
              .new_id = [](void* user) { return static_cast<GodotRunner*>(user)->new_id(); },
              .submit =
                  [](void* user, const OozeGpuCommand* commands, size_t count) {
                      return result_of([&] { static_cast<GodotRunner*>(user)->submit({commands, count}); });
                  },
              .read =
                  [](void* user, OozeGpuId result, void* data, size_t size) {
                      return result_of([&] { static_cast<GodotRunner*>(user)->read(result, data, size); });
                  },
              .error = [](void*) { return runner_error.c_str(); }} {}

GodotRunner* GodotRunner::shared() {
    // The Mobile renderer has a device too, but draws in subpasses that compute work may not interrupt.
    const Variant& server = rendering_server();
    if (shared_runner != nullptr || server.call("get_rendering_device").is_null() ||
        server.call("get_current_rendering_method").text() != "forward_plus")
        return shared_runner;
    shared_runner = new GodotRunner;
    if (!is_editor()) shared_runner->post([] { shared_runner->executor().kernels().compile_all(); });
    return shared_runner;
}

void GodotRunner::shut_down() {
    if (shared_runner == nullptr) return;
    shared_runner->post_and_wait([] { shared_runner->executor_.reset(); });
    rendering_server().call("force_sync");
    delete std::exchange(shared_runner, nullptr);
}

CommandExecutor& GodotRunner::executor() {
    if (!executor_) executor_ = std::make_unique<CommandExecutor>(rendering_server().call("get_rendering_device"));
    return *executor_;
}

void GodotRunner::post(std::function<void()> job) {
    {
        const std::scoped_lock lock(mutex_);
        posted_.push_back(std::move(job));
    }
    if (is_on_render_thread()) return run_posted();
    rendering_server().call("call_on_render_thread", Variant::callable([this](Arguments) { run_posted(); }));
}

void GodotRunner::post_and_wait(const std::function<void()>& job) {
    const auto task = std::make_shared<std::packaged_task<void()>>(job);
    std::future<void> done = task->get_future();
    post([task] { (*task)(); });
    done.get();
}

void GodotRunner::run_posted() {
    for (std::unique_lock lock(mutex_); !posted_.empty(); lock.lock()) {
        const std::function<void()> job = std::move(posted_.front());
        posted_.pop_front();
        lock.unlock();
        const CategoryTimer timer(TimeCategory::kRunner);
        guarded(job);
    }
}

void GodotRunner::submit(std::span<const OozeGpuCommand> commands) {
    const CategoryTimer timer(TimeCategory::kRunner);
    if (is_on_render_thread()) {
        run_posted();
        for (const OozeGpuCommand& command : commands) executor().run(command);
        return;
    }
    post([this, kept = std::make_shared<CopiedCommands>(commands)] {
        for (const OozeGpuCommand& command : kept->commands) executor().run(command);
    });
}

void GodotRunner::read(OozeGpuId result, void* data, size_t size) {
    const CategoryTimer timer(is_on_render_thread() ? TimeCategory::kRunner : TimeCategory::kWaiting);
    post_and_wait([&] {
        if (!executor().has(result)) {
            const CategoryTimer stall(TimeCategory::kWaiting);
            executor().finish_all();
        }
        executor().take(result, data, size);
    });
}

} // namespace godot
