// The playground is a program of its own, so that `ooze` needs no display library.
#include <csignal>

#include "playground/ui/app.h"
#include "stage/exit_status.h"

namespace {

std::atomic<bool> must_stop = false;

int play(const std::vector<std::string>& arguments) {
    using playground::PlaygroundOptions;
    if (!arguments.empty() && arguments.size() != PlaygroundOptions().to_arguments().size())
        throw stage::BadInput("this program is started by `ooze play`, which takes its options");
    // A recording is finished first. A second signal ends the program at once.
    for (const int signal : {SIGINT, SIGTERM})
        std::signal(signal, [](int caught) {
            must_stop = true;
            std::signal(caught, SIG_DFL);
        });
    std::atomic<int> message_count = 0;
    playground::PlaygroundApp(arguments.empty() ? PlaygroundOptions() : PlaygroundOptions::from_arguments(arguments),
                              message_count)
        .run(must_stop);
    if (message_count > 0)
        throw std::runtime_error("the validation layer gave " + std::to_string(message_count) + " messages");
    return 0;
}

} // namespace

int main(int argc, char** argv) {
    return stage::exit_status_of([&] { return play({argv + 1, argv + argc}); });
}
