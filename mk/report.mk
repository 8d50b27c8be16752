# The assembler copies style sheets and scripts into the program, unseen by the compiler's -MMD.
$(BUILD)/src/report/page.o: src/report/style.css src/report/viewer/viewer.css src/report/viewer/viewer.js
$(BUILD)/src/bench/build/repository.o: $(wildcard scripts/git/*)
$(filter $(BUILD)/src/games/%,$(OBJECTS)): $(wildcard src/games/*/board.js)

.PHONY: report

report: all ## play every game with every strategy, time them, and report (a few minutes)
	./arena run configs/all.ini
	./arena bench
	./arena report
