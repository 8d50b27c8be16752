# arena's own strength gate.

.PHONY: gate

gate: all ## fail if a built-in strategy has become weaker
	./arena gate configs/regression.ini --db $(BUILD)/gate.db --store summary --junit $(BUILD)/gate.xml
