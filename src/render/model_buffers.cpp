#include "render/model_buffers.h"

namespace ooze::render {

void ModelBuffers::update(const Models& models) {
    const auto append = [](gpu::Buffer& buffer, const auto& items, size_t& sent) {
        if (items.size() > sent) buffer.splice(sent, sent, 0, std::span(items).subspan(sent));
        sent = items.size();
    };
    append(vertices, models.vertices(), sent_[0]);
    append(triangles, models.triangles(), sent_[1]);
    append(paints, models.paints(), sent_[2]);
    append(texels, models.textures.texels(), sent_[3]);
}

} // namespace ooze::render
