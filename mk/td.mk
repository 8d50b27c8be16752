# The assembler copies the default weights into the program, unseen by the compiler's -MMD.

$(BUILD)/src/games/backgammon/td/weights.o: data/td.weights data/td2.weights

# The nets' plain loops are written for the vectoriser, which -O2 turns on only from gcc 12.
$(BUILD)/src/games/backgammon/%.o: private ALL_CFLAGS += -ftree-vectorize
