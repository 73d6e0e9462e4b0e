#pragma once

#include <filesystem>
#include <future>

#include "stage/export/formats.h"

namespace playground {

/// Records a WebP animation on another thread. Frames that arrive while the encoder is busy are dropped, without
/// changing the playback speed.
class VideoRecorder {
public:
    /// The video has the picture's size, reduced if needed to the pixel count of 1280x720.
    VideoRecorder(std::filesystem::path file, stage::Size picture);

    /// Call once per frame with the frame's duration.
    bool wants_picture(double seconds);
    /// Adds a frame. A picture of another size is rescaled.
    void add(std::vector<uint32_t> picture, stage::Size size);
    /// Writes the video. If the name is taken by then, file() gains a number.
    void finish();

    const std::filesystem::path& file() const { return file_; }
    double seconds() const { return seconds_; }

private:
    std::filesystem::path file_;
    stage::Size size_;
    stage::WebpVideoWriter video_;
    double seconds_ = 0, recorded_until_ = -1;
    std::future<void> encoding_;
};

} // namespace playground
