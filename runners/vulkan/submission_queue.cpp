#include "vulkan/submission_queue.h"

#include <algorithm>
#include <utility>

#include "vulkan/error.h"

namespace ooze::vulkan {
namespace {

constexpr const char* kDropped =
    "a command buffer that Ooze recorded in was not submitted to its queue before ooze_vulkan_submitted; "
    "the worlds that used it must be made again";

void require(bool holds, const char* otherwise) {
    if (!holds) throw Error(OOZE_BAD_ARGUMENT, otherwise);
}

} // namespace

void SubmissionQueue::begin_host_commands(VkCommandBuffer commands) {
    constexpr int kMaxBegins = 256; // bounds memory if the host never calls ooze_vulkan_submitted
    require(!device_.own_instance, "ooze_vulkan_begin needs a runner that was made on the host's device");
    require(commands != VK_NULL_HANDLE, "the command buffer is null");
    require(host_commands_ == VK_NULL_HANDLE, "ooze_vulkan_begin was called twice, with no ooze_vulkan_end between");
    require(unsent_.empty() || unsent_.back()->is_host_owned(),
            "a world's work has been held back since ooze_vulkan_end; submit, and call ooze_vulkan_submitted, first");
    require(unsubmitted_begins_ < kMaxBegins,
            "ooze_vulkan_begin was called 256 times with no ooze_vulkan_submitted; call that after each vkQueueSubmit");
    recycle();
    require(!std::exchange(was_dropped_, false), kDropped);
    host_commands_ = commands;
    ++unsubmitted_begins_;
}

void SubmissionQueue::end_host_commands() {
    require(host_commands_ != VK_NULL_HANDLE, "ooze_vulkan_end needs an ooze_vulkan_begin before it");
    host_commands_ = VK_NULL_HANDLE;
}

void SubmissionQueue::note_submitted() {
    require(host_commands_ == VK_NULL_HANDLE && unsubmitted_begins_ > 0,
            "ooze_vulkan_submitted needs an ooze_vulkan_begin and its ooze_vulkan_end before it");
    unsubmitted_begins_ = 0;
    send();
}

std::shared_ptr<Submission> SubmissionQueue::open(std::span<const OozeGpuCommand> commands) {
    recycle();
    const auto unread = [](const std::shared_ptr<Submission>& submission) { return submission.use_count() > 1; };
    std::shared_ptr<Submission> submission;
    if (const auto idle = std::ranges::find_if_not(finished_, unread); idle != finished_.end()) {
        submission = *idle;
        finished_.erase(idle);
    } else {
        submission = std::make_shared<Submission>(device_);
    }
    submission->begin(commands, host_commands_);
    return submission;
}

void SubmissionQueue::close(const std::shared_ptr<Submission>& submission) {
    submission->end();
    unsent_.push_back(submission);
    if (unsubmitted_begins_ == 0) send();
}

void SubmissionQueue::wait(const Submission& submission) {
    if (submission.batch == 0 && unsubmitted_begins_ == 0) send();
    require(submission.batch != 0,
            "this call waits for the GPU, which has yet to be given that work; make it before ooze_vulkan_begin, or "
            "after ooze_vulkan_submitted");
    timeline_.wait(submission.batch);
    require(submission.has_run(), kDropped);
}

void SubmissionQueue::destroy_later(std::unique_ptr<VulkanResource> resource) {
    recycle();
    const auto& last = unsent_.empty() ? running_ : unsent_;
    if (!last.empty()) last.back()->destroy_when_finished(std::move(resource));
}

/// If the queue rejects the submissions, they stay for the next attempt.
void SubmissionQueue::send() {
    if (unsent_.empty()) return;
    own_commands_.clear();
    for (const auto& submission : unsent_) {
        if (!submission->is_host_owned()) own_commands_.push_back(submission->commands());
    }
    const uint64_t batch = timeline_.submit(own_commands_);
    for (const auto& submission : unsent_) running_.emplace_back(submission)->batch = batch;
    unsent_.clear();
}

void SubmissionQueue::recycle() {
    const uint64_t finished = timeline_.finished();
    for (; !running_.empty() && running_.front()->batch <= finished; running_.erase(running_.begin())) {
        was_dropped_ = was_dropped_ || !running_.front()->has_run();
        finished_.emplace_back(running_.front())->release();
    }
}

} // namespace ooze::vulkan
