# The Python package's extension, and its wheel; see docs/python.md. Only these goals need Python.

PYTHON ?= python3
# Empty unless this Python is 3.10 or later, and has its headers.
PYTHON_HEADERS = $(shell "$(PYTHON)" -c 'import os, sys, sysconfig; \
	folder = sysconfig.get_path("include"); \
	sys.version_info >= (3, 10) and os.path.exists(folder + "/Python.h") and print(folder)' 2>/dev/null)

EXTENSION := python/arena/_rules.abi3.so
GAMES := $(filter-out common,$(notdir $(patsubst %/,%,$(wildcard src/games/*/))))
# A game's rules are its rules/ folder, or else the whole of it. The linker drops what is not used.
RULES_SOURCES := python/arena/_rules.c $(wildcard src/base/*.c src/engine/game/*.c src/games/common/*.c) \
	$(foreach game,$(GAMES),$(or $(wildcard src/games/$(game)/rules/*.c),$(wildcard src/games/$(game)/*.c))) \
	src/engine/referee/record.c $(addprefix src/engine/players/json/,format.c protocol.c) \
	src/games/backgammon/json.c
RULES_OBJECTS := $(RULES_SOURCES:%.c=build/python/%.o)
# Without OpenMP, whose library the caller's process may have in another version.
RULES_CFLAGS = $(filter-out -fopenmp,$(LANGUAGE)) -fPIC -fvisibility=hidden \
	-ffunction-sections -fdata-sections $(CPPFLAGS) $(CFLAGS)
EXTENSION_FLAGS = -isystem '$(or $(PYTHON_HEADERS),$(error the extension needs Python 3.10 or later \
	with its headers (python3-dev); PYTHON names another))' '-DEACH_GAME(X)=${GAMES:%=X(%)}'

.PHONY: python wheel python-costs

python: ## build ./arena and the Python package, to use with PYTHONPATH=python
	@$(MAKE) $(PARALLEL) arena $(EXTENSION)

wheel: ## make a wheel in build/, for pip
	@"$(PYTHON)" scripts/wheel_backend.py build

python-costs: python ## time players and rules in Python; with BEFORE=PROGRAM, start-up against that arena's
	@PYTHONPATH=python "$(PYTHON)" scripts/python_costs.py $(BEFORE)

# The program of a wheel looks for its libraries, and for theirs, in the environment.
$(BUILD)/arena-for-wheel: $(MAIN) $(BUILD)/libarena.a
	@echo "  LD $@"
	@$(CC) $(ALL_CFLAGS) $(LDFLAGS) -Wl,--disable-new-dtags,-rpath,'$$ORIGIN/../lib/arena' $^ $(LIBRARIES) -o $@

# A wheel has the extension's libraries beside it. libunistring is large, and little of it is used.
UNISTRING = $(or $(wildcard $(shell $(CC) -print-file-name=libunistring.a)),-lunistring)
$(EXTENSION): $(RULES_OBJECTS)
	@echo "  LD $@"
	@$(CC) $(RULES_CFLAGS) $(LDFLAGS) -shared -Wl,--gc-sections,--exclude-libs,ALL,-rpath,'$$ORIGIN' $^ \
		-ljansson $(UNISTRING) -lm -o $@

build/python/src/games/%.o: OWN_FLAGS = -include python/rules_alone.h
build/python/python/%.o: OWN_FLAGS = $(EXTENSION_FLAGS)
build/python/%.o: %.c build/python/flags
	@mkdir -p $(@D) && echo "  CC $< (for Python)"
	@$(CC) $(RULES_CFLAGS) $(OWN_FLAGS) $(WARNINGS) -MMD -MP -c $< -o $@

build/python/flags: SETTINGS = $(CC) $(RULES_CFLAGS) $(GAMES)
build/python/flags: FORCE
	@mkdir -p $(@D) && echo '$(SETTINGS)' | cmp -s - $@ || echo '$(SETTINGS)' >$@

build/tidy/python/%.ok: TIDY_FLAGS = $(EXTENSION_FLAGS)

-include $(RULES_OBJECTS:.o=.d)
