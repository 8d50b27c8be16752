# Checks against outside data and real engines. The probes show pytest what the library computes.

CONFORMANCE_PROGRAMS := $(patsubst %.c,$(BUILD)/%,$(wildcard tests/conformance/*.c))

.PHONY: conformance

conformance: ## check against the outside reference data in SHARED
	@$(MAKE) $(PARALLEL) $(BUILD)/arena $(EXTENSION) $(CONFORMANCE_PROGRAMS) $(INSTANT_ENGINE) $(COPIED_GAMES)
	@$(BUILD)/tests/conformance/vectors "$(SHARED)"
	@SHARED="$(abspath $(SHARED))" $(RUN_PYTEST) tests/conformance

$(CONFORMANCE_PROGRAMS): %: %.o $(BUILD)/tests/support/support.o $(BUILD)/libarena.a
	@$(CC) $(ALL_CFLAGS) $(LDFLAGS) $^ $(LIBRARIES) -lcmocka -o $@

-include $(CONFORMANCE_PROGRAMS:=.d)
