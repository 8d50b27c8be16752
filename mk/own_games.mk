# What it costs to load a game, against having it built in.
COPIED_GAMES := $(patsubst %,$(BUILD)/games/%.so,connect_four kalah checkers)

.PHONY: own-game-costs

own-game-costs: $(BUILD)/arena $(COPIED_GAMES) ## time games in libraries and in Python
	@scripts/own_game_costs.py $(OWN_GAME_COSTS) $^

$(BUILD)/games/%.so: tools/as_library.c $(BUILD)/arena
	@mkdir -p $(@D)
	@$(CC) $(ALL_CFLAGS) -shared -fPIC -flto -fvisibility=hidden -DGAME=$*_game $< \
		$(addprefix -include ,src/base/bits.c $(wildcard src/games/$*/*.c)) -Wl,--no-undefined -o $@
