#pragma once

#define ARENA_VERSION "2.0.0"
