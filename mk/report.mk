# The assembler copies the style sheet into the program, unseen by the compiler's -MMD.
$(BUILD)/src/report/page.o: src/report/style.css

.PHONY: report

report: all ## play every game with every strategy, time them, and report (a few minutes)
	./arena run configs/all.ini
	./arena bench
	./arena report
