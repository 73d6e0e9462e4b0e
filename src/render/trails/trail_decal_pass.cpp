#include "render/trails/trail_decal_pass.h"

#include "render/bins.h"

namespace ooze::render {
namespace {

/// Collects the marks (a trail's curved segments) that are in view. Groups consecutive marks into runs, which are
/// culled and binned as units.
class TrailRunBuilder {
public:
    TrailRunBuilder(const HostView& view, double now) : view_(view), now_(now) {}

    void add(const TrailInstance& trail_entry, int number) {
        const double half_width = trail_entry.trail.settings().width / 2;
        run_ = {.first_mark = int(marks.size()),
                .tint = trail_entry.tint,
                .seconds = float(trail_entry.trail.settings().seconds),
                .glow = trail_entry.glow,
                .texture_length = trail_entry.texture_length,
                .eye_in_noise = glm::mod(view_.eye / half_width, double(kNoisePeriod)),
                .trail = number,
                .image = trail_entry.texture};
        std::optional<double> oldest;
        trail_entry.trail.for_each_mark([&](const crawl::StoredTrailMark& stored) {
            if (!stored.joined || int(marks.size()) == run_.first_mark + kMarksInRun) end_run();
            if (!oldest) oldest = stored.distance;
            if (int(marks.size()) == run_.first_mark) {
                run_.distance = float(stored.distance - *oldest);
                run_.texture_phase = float(glm::fract(stored.distance / trail_entry.texture_length));
            }
            const crawl::TrailMark& mark = marks.emplace_back(stored.seen_from(view_.eye, now_));
            for (const vec3& point : {vec3(0), mark.control, mark.end})
                run_bounds_.include(stored.start + dvec3(point));
            margin_ = max(margin_, double(stored.radius() - mark.span));
        });
        end_run();
    }

    /// The noise is fixed to `origin`, which moves with the stain.
    void add(const Blot& blot, dvec3 start, crawl::TrailMark mark, dvec3 origin) {
        run_ = {.first_mark = int(marks.size()),
                .tint = blot.tint,
                .seconds = blot.seconds,
                .texture_length = 1,
                .eye_in_noise = glm::mod((view_.eye - origin) / double(mark.half_width), double(kNoisePeriod)),
                .trail = -1};
        mark.start = start - view_.eye;
        marks.push_back(mark);
        for (const vec3& point : {vec3(0), mark.end}) run_bounds_.include(start + dvec3(point));
        margin_ = std::hypot(1.3f * mark.half_width, mark.depth);
        end_run();
    }

    Vector<TrailRun> runs;
    Vector<ivec4> rectangles; ///< the pixels that each run may cover
    Vector<crawl::TrailMark> marks;
    Rect covered_pixels;

private:
    /// Keeps the current run if it is in view, and otherwise drops its marks.
    void end_run() {
        if (int(marks.size()) == run_.first_mark) return;
        const Rect pixels = view_.pixels_of(corners_of(run_bounds_.grown(margin_)));
        if (pixels.is_empty()) {
            marks.resize(run_.first_mark);
        } else {
            rectangles.push_back(pixels.packed());
            run_.ball = vec4(run_bounds_.center() - view_.eye, length(run_bounds_.size()) / 2 + margin_);
            run_.end_mark = int(marks.size());
            runs.push_back(run_);
            covered_pixels.include(pixels);
        }
        run_.first_mark = int(marks.size());
        run_bounds_ = {};
        margin_ = 0;
    }

    const HostView& view_;
    double now_;
    TrailRun run_{};
    Box<double> run_bounds_;
    double margin_ = 0;
};

} // namespace

TrailDecalPass::TrailDecalPass(gpu::Queue& queue, PassTimer& timer, ModelBuffers& models, ViewBuffers& view_buffers)
    : queue_(queue),
      timer_(timer),
      models_(models),
      view_buffers_(view_buffers),
      runs_(queue),
      marks_(queue),
      bins_(queue) {}

void TrailDecalPass::draw(const RenderScene& render_scene, const HostView& view) {
    TrailRunBuilder visible(view, render_scene.seconds + render_scene.lead);
    for (int number = 0; const TrailInstance& trail_entry : render_scene.trails) visible.add(trail_entry, number++);
    if (const Stains* stains = render_scene.stains) {
        stains->for_each_mark([&](const Blot& blot, dvec3 start, const crawl::TrailMark& mark) {
            visible.add(blot, start, mark, stains->origin_of(blot));
        });
    }
    if (visible.runs.empty()) return;
    timer_.start("upload");
    view_buffers_.upload(view);
    models_.update(*render_scene.models);
    runs_.assign(visible.runs);
    marks_.assign(visible.marks);
    bins_.assign(bin_by_pixel(visible.rectangles, visible.covered_pixels));
    timer_.start("trails");
    const ivec2 groups = visible.covered_pixels.tiles();
    queue_.dispatch(
        shaders::decals_comp,
        gpu::join(view_buffers_.camera(view.def.out_depth), view_buffers_.lights(view), runs_.read_at(slot::runs),
                  bins_.read_at(slot::bins), marks_.read_at(slot::trail_marks), models_.texels.read_at(slot::texels),
                  view_buffers_.sky(view), gpu::write_image(slot::picture, view.def.out_color)),
        DrawConstants{.first_pixel = visible.covered_pixels.first, .end_pixel = visible.covered_pixels.end}, groups.x,
        groups.y);
}

} // namespace ooze::render
