# Tests. Each tests/**/test_*.c is a cmocka program; tests/e2e drives the program with pytest.

PYTEST ?= $(shell command -v pytest-3 || echo python3 -m pytest)
UNIT_SOURCES := $(sort $(shell find tests -name 'test_*.c'))
UNIT_PROGRAMS := $(UNIT_SOURCES:%.c=$(BUILD)/%)
SUPPORT_OBJECTS := $(patsubst %.c,$(BUILD)/%.o,$(wildcard tests/support/*.c))
# Tests run side by side, and an OpenMP thread that spins while it waits would hold the others up.
pytest_with = ARENA="$(CURDIR)/$1/arena" OMP_WAIT_POLICY=passive PYTHONDONTWRITEBYTECODE=1 \
	$(PYTEST) -q
RUN_PYTEST = $(call pytest_with,$(BUILD))

.PHONY: test test-programs test-unit test-e2e sanitize

test: ## run the unit tests and the end-to-end tests
	@$(MAKE) $(PARALLEL) test-programs $(if $(filter release,$(VARIANT)),arena)
	@$(MAKE) $(PARALLEL) --output-sync=target test-unit test-e2e

test-programs: $(BUILD)/arena $(EXTENSION) $(UNIT_PROGRAMS)

test-unit: $(UNIT_PROGRAMS)
	@for program in $^; do \
		$$program >$$program.log 2>&1 || { cat $$program.log; exit 1; }; \
		echo "$$(grep PASSED $$program.log) $${program#$(BUILD)/}"; \
	done

test-e2e: $(BUILD)/arena $(EXTENSION)
	@$(RUN_PYTEST) -n 3 tests/e2e tests/release

sanitize: ## run the tests under AddressSanitizer and UBSan
	@$(MAKE) VARIANT=sanitize test

$(BUILD)/tests/%.o: tests/%.c $(BUILD)/flags
	@mkdir -p $(@D) && echo "  CC $<"
	@$(CC) $(ALL_CFLAGS) -Itests -Wall -Wextra -Wno-unused-parameter -Wno-missing-field-initializers -MMD -MP -c $< -o $@

$(filter-out %/test_corpus,$(UNIT_PROGRAMS)): $(BUILD)/libarena.a
$(UNIT_PROGRAMS): %: %.o $(SUPPORT_OBJECTS)
	@$(CC) $(ALL_CFLAGS) $(LDFLAGS) $(filter %.o,$^) $(filter %.a,$^) $(LIBRARIES) -lcmocka -o $@

-include $(UNIT_PROGRAMS:=.d) $(SUPPORT_OBJECTS:.o=.d)
