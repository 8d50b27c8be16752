# Fuzzing; see tests/fuzz/fuzz.h. What libFuzzer learns stays in build/fuzz/corpus for the next run.
# An input that fails is written to build/fuzz/found: keep it in tests/fuzz/corpus with its fix.

FUZZ_TARGETS ?= $(notdir $(wildcard tests/fuzz/corpus/*))
FUZZ_SECONDS ?= 120
# Instrumented loops cannot be vectorised, which clang would warn of.
FLAGS.fuzz = $(FLAGS.sanitize) -fsanitize=fuzzer-no-link -Wno-pass-failed

FUZZ_OBJECTS := $(patsubst %.c,$(BUILD)/%.o, \
	$(filter-out %/libfuzzer.c %/test_corpus.c,$(wildcard tests/fuzz/*.c)))
SANDBOXED_CALLS := fopen stat access glob dlopen fork posix_spawnp

.PHONY: fuzz

fuzz: ## fuzz each parser in FUZZ_TARGETS for FUZZ_SECONDS (needs clang)
	@$(MAKE) $(PARALLEL) VARIANT=fuzz CC=clang build/fuzz/fuzzer
	@for target in $(FUZZ_TARGETS); do \
		mkdir -p build/fuzz/found build/fuzz/corpus/$$target; log=build/fuzz/$$target.log; \
		FUZZ_TARGET=$$target build/fuzz/fuzzer -max_total_time=$(FUZZ_SECONDS) -timeout=20 \
			-max_len=4096 -artifact_prefix=build/fuzz/found/$$target- \
			build/fuzz/corpus/$$target tests/fuzz/corpus/$$target >$$log 2>&1 || \
			{ grep -v '^#[0-9]' $$log | tail -60; exit 1; }; \
		echo "  FUZZ $$target: $$(tail -1 $$log)"; \
	done

$(BUILD)/libsandboxed.a: $(BUILD)/libarena.a mk/fuzz.mk
	@objcopy $(foreach name,$(SANDBOXED_CALLS),--redefine-sym $(name)=sandbox_$(name)) $< $@

$(BUILD)/fuzzer: $(BUILD)/tests/fuzz/libfuzzer.o $(FUZZ_OBJECTS) $(BUILD)/libsandboxed.a
	@$(CC) $(ALL_CFLAGS) -fsanitize=fuzzer $(LDFLAGS) $^ $(LIBRARIES) -o $@

$(BUILD)/tests/fuzz/test_corpus: $(FUZZ_OBJECTS) $(BUILD)/libsandboxed.a

-include $(FUZZ_OBJECTS:.o=.d)
