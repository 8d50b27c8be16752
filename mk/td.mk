# The assembler copies the default weights into the program, unseen by the compiler's -MMD.

$(BUILD)/src/games/backgammon/td/weights.o: data/td.weights data/td2.weights
