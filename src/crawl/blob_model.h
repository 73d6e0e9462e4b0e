#pragma once

#include "geometry/models.h"

namespace ooze::crawl {

/// Adds the built-in model: a drop of goo with painted eyes.
int add_blob(Models& models);

} // namespace ooze::crawl
