# `arena bench` stores the flags that it was built with.
BUILD_FLAGS_TEXT = $(subst ',,$(subst ",,$(subst \,,$(strip $(CFLAGS) $(FLAGS.$(VARIANT))))))
$(BUILD)/src/bench/speed/benchmark.o: private ALL_CFLAGS += -DBUILD_FLAGS='"$(BUILD_FLAGS_TEXT)"'
