#pragma once

#define ARENA_VERSION "1.0.0"
