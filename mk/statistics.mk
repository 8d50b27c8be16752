# Checks of the statistics that are more than unit tests.

.PHONY: calibration

calibration: $(addprefix $(BUILD)/tests/bench/stats/test_,calibration evidence) ## simulate the intervals and tests at length
	@$< 200
	@$(lastword $^) 100
