#pragma once

#include <filesystem>
#include <future>

#include "stage/export/formats.h"

namespace playground {

/// Films to a WebP animation on another thread. Pictures that come while that is busy are left out, and the film keeps
/// its pace.
class Recorder {
public:
    /// The film has this size, or as much of it as fits in the pixels of 1280x720.
    Recorder(std::filesystem::path file, stage::Size picture);

    /// Once a frame, with its time.
    bool wants_picture(double seconds);
    /// Of any size.
    void add(std::vector<uint32_t> picture, stage::Size size);
    /// Writes the film. If its name is taken by then, file() gets a number.
    void finish();

    const std::filesystem::path& file() const { return file_; }
    double seconds() const { return seconds_; }

private:
    std::filesystem::path file_;
    stage::Size size_;
    stage::Video video_;
    double seconds_ = 0, filmed_until_ = -1;
    std::future<void> encoding_;
};

} // namespace playground
