# Checks of the statistics that are more than unit tests.

.PHONY: calibration conformance-vectors

calibration: $(addprefix $(BUILD)/tests/bench/stats/test_,calibration evidence) ## simulate the intervals and tests at length
	@$< 200
	@$(lastword $^) 100

conformance: conformance-vectors

conformance-vectors: $(BUILD)/tests/conformance/vectors
	@$< "$(SHARED)"

$(BUILD)/tests/conformance/vectors: %: %.o $(BUILD)/tests/support/support.o $(BUILD)/libarena.a
	@$(CC) $(ALL_CFLAGS) $(LDFLAGS) $^ $(LIBRARIES) -lcmocka -o $@
