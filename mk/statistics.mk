# Checks of the statistics that are more than unit tests.

.PHONY: calibration gate-simulation

calibration: $(addprefix $(BUILD)/tests/bench/stats/test_,calibration evidence) ## simulate the intervals and tests at length
	@$< 200
	@$(lastword $^) 100

gate-simulation: $(BUILD)/arena $(BUILD)/altered.so ## measure the gate's errors through the real program
	@scripts/simulate_gate.py $^ $(SIMULATE)

$(BUILD)/altered.so: tools/altered.c
	@$(CC) $(ALL_CFLAGS) $(WARNINGS) -shared -fPIC $< -o $@
