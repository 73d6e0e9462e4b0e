#include "playground/video_recorder.h"

#include <stb_image_resize.h>

#include "playground/quality.h"
#include "stage/files.h"

namespace playground {

VideoRecorder::VideoRecorder(std::filesystem::path file, stage::Size picture)
    : file_(std::move(file)), size_(QualityLimits{.pixels = 1280 * 720}.picture_for(picture)), video_(size_) {}

bool VideoRecorder::wants_picture(double seconds) {
    constexpr double kMinFrameSeconds = 0.03; // seconds; browsers slow down faster animations
    seconds_ += seconds;
    return seconds_ >= recorded_until_ + kMinFrameSeconds &&
           (!encoding_.valid() || encoding_.wait_for(std::chrono::seconds(0)) == std::future_status::ready);
}

void VideoRecorder::add(std::vector<uint32_t> picture, stage::Size size) {
    if (encoding_.valid()) encoding_.get();
    recorded_until_ = seconds_;
    encoding_ = std::async(std::launch::async, [this, size, until = seconds_, picture = std::move(picture)] {
        if (size.width == size_.width && size.height == size_.height) return video_.add(picture, until);
        std::vector<uint32_t> fitted(size_.pixels());
        stbir_resize_uint8(reinterpret_cast<const uint8_t*>(picture.data()), int(size.width), int(size.height), 0,
                           reinterpret_cast<uint8_t*>(fitted.data()), int(size_.width), int(size_.height), 0, 4);
        video_.add(fitted, until);
    });
}

void VideoRecorder::finish() {
    if (encoding_.valid()) encoding_.get();
    const std::string bytes = video_.finish();
    file_ = stage::free_path(file_);
    stage::write_file(file_, bytes);
}

} // namespace playground
