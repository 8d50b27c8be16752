# The UCI engine that the tests play against.

INSTANT_ENGINE := $(BUILD)/tests/engines/instant

.PHONY: uci-cost

test-programs test-e2e: $(INSTANT_ENGINE)

uci-cost: $(BUILD)/arena $(INSTANT_ENGINE) ## measure arena's own CPU time for a move of a UCI engine
	@scripts/uci_cost.py $^

$(INSTANT_ENGINE): %: %.o $(BUILD)/libarena.a
	@$(CC) $(ALL_CFLAGS) $(LDFLAGS) $^ $(LIBRARIES) -o $@

-include $(INSTANT_ENGINE).d
