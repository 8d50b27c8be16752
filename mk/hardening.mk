# The program built in other ways: for ThreadSanitizer, for coverage, and for another CPU.

FLAGS.tsan := -O1 -g1 -fsanitize=thread
FLAGS.coverage := -Og --coverage
ARM64 := aarch64-linux-gnu

.PHONY: tsan coverage test-arm64

# Only clang's OpenMP tells ThreadSanitizer of its barriers, and it is not instrumented itself.
tsan: ## look for data races with ThreadSanitizer (needs clang)
	@$(MAKE) $(PARALLEL) VARIANT=tsan CC=clang build/tsan/arena
	@TSAN_OPTIONS="halt_on_error=1 ignore_noninstrumented_modules=1" \
		$(call pytest_with,build/tsan) tests/threads

coverage: ## run the tests, and show which lines they reach (needs gcovr)
	@mkdir -p build/coverage/html && find build/coverage -name '*.gcda' -delete
	@$(MAKE) VARIANT=coverage CC=gcc test
	@gcovr --filter src/ --gcov-ignore-parse-errors --sort-uncovered --txt build/coverage/lines.txt \
		--html-details build/coverage/html/index.html --print-summary build/coverage/src
	@echo "See build/coverage/lines.txt and build/coverage/html/index.html"

test-arm64: ## cross-compile the engine for arm64, and check that it plays the same games
	@$(MAKE) $(PARALLEL) $(BUILD)/portable-games
	@$(MAKE) $(PARALLEL) VARIANT=arm64 CC=$(ARM64)-gcc build/arm64/portable-games
	@$(BUILD)/portable-games >$(BUILD)/games.txt
	@qemu-aarch64 -L /usr/$(ARM64) build/arm64/portable-games >build/arm64/games.txt
	@diff $(BUILD)/games.txt build/arm64/games.txt
	@echo "$$(wc -l <build/arm64/games.txt) games are the same on arm64"

# The linker drops what play does not reach, such as a game's commands. There is no Jansson,
# libunistring or libseccomp for arm64 here, and these games call none.
UNPORTABLE.arm64 := %/process/watcher.o
PORTABLE_LIBRARIES.arm64 := -lm -no-pie -Wl,--unresolved-symbols=ignore-all
GAMES := $(filter-out common,$(notdir $(patsubst %/,%,$(sort $(wildcard src/games/*/)))))
$(BUILD)/portable-games: tests/portable/games.c $(filter-out %/games/list.o $(UNPORTABLE.$(VARIANT)),\
		$(filter $(addprefix $(BUILD)/src/,base/% process/% engine/% games/%),$(OBJECTS)))
	@$(CC) $(ALL_CFLAGS) $(WARNINGS) -D'EACH_GAME(GAME)=$(foreach game,$(GAMES),GAME($(game)))' \
		$^ -Wl,--gc-sections $(or $(PORTABLE_LIBRARIES.$(VARIANT)),$(LIBRARIES)) -o $@
