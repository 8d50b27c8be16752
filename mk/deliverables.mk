# The folders that assignment 5 of the class asks for; see docs/class.md.

DELIVERABLES ?= Deliverables

.PHONY: deliverables

deliverables: ## lay out the class's Deliverables/5/5.1 and 5.2
	mkdir -p "$(DELIVERABLES)/5/5.1" "$(DELIVERABLES)/5/5.2"
	sed s/@PLAYER@/random/ examples/class/Makefile.in >"$(DELIVERABLES)/5/5.1/Makefile"
	sed s/@PLAYER@/bop/ examples/class/Makefile.in >"$(DELIVERABLES)/5/5.2/Makefile"
	cp examples/class/*.json "$(DELIVERABLES)/5/5.1"
