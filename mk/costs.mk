.PHONY: costs

costs: $(BUILD)/arena ## time arena on a long history, a large book and a large suite
	@scripts/costs.py $(BUILD)/arena $(COSTS)
