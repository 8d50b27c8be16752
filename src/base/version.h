#pragma once

#define ARENA_VERSION "3.0.0"
