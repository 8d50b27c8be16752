# Checks of the statistics that are more than unit tests.

.PHONY: calibration conformance-vectors

calibration: $(BUILD)/tests/bench/test_calibration ## simulate the intervals and tests at length
	@$< 200

conformance: conformance-vectors

conformance-vectors: $(BUILD)/tests/conformance/vectors
	@$< "$(SHARED)"

$(BUILD)/tests/conformance/vectors: %: %.o $(BUILD)/tests/support/support.o $(BUILD)/libarena.a
	@$(CC) $(ALL_CFLAGS) $(LDFLAGS) $^ $(LIBRARIES) -lcmocka -o $@
