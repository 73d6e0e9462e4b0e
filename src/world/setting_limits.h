// The headers whose limits the generated settings tables are checked against.
#pragma once

#include "crawl/crawler.h"
#include "goo/presets.h"
#include "particles/emitter.h"
