.PHONY: costs

costs: $(BUILD)/arena ## time arena on large databases and suites, and with slow players (needs numpy)
	@scripts/costs.py $(BUILD)/arena $(COSTS)
