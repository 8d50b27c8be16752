# `make` builds ./arena; `make help` lists the rest.

VARIANT ?= release
SHARED ?= ../shared
BUILD := build/$(VARIANT)

# Goals run in the order given, as `make deps test` needs, and each builds on all cores.
MAKEFLAGS += --no-print-directory
PARALLEL = $(if $(findstring jobserver,$(MAKEFLAGS)),,-j$(shell nproc))

CFLAGS ?= -O2 -g
# Newer clang takes an enumeration constant beside a double for a mistake; in C it is a plain int.
CLANG_WARNINGS := $(if $(findstring clang,$(shell $(CC) --version 2>&1)),-Wno-enum-float-conversion)
WARNINGS := -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wformat=2 -Wundef -Wvla -Wcast-qual \
	-Wstrict-prototypes -Wmissing-prototypes -Wwrite-strings -Wno-unused-parameter \
	$(CLANG_WARNINGS) $(if $(WERROR),-Werror)
# Contraction would let results differ between CPUs, and games view a State as their own type.
LANGUAGE := -std=c11 -D_GNU_SOURCE -Isrc -Iinclude -fopenmp -ffp-contract=off -fno-math-errno \
	-fno-strict-aliasing
LIBRARIES := -lsqlite3 -ljansson -lunistring -luuid -lseccomp -lm -ldl -pthread

FLAGS.sanitize := -O1 -g1 -fsanitize=address,undefined -fno-sanitize-recover=all \
	-fno-omit-frame-pointer -fno-pie -no-pie # starts sooner, with no relocations to apply
# Each function starts on a 64-byte boundary, whatever is linked before it.
ALL_CFLAGS = $(LANGUAGE) -falign-functions=64 $(CPPFLAGS) $(CFLAGS) $(FLAGS.$(VARIANT))

# `make MPI=1` plays on many machines; see mk/mpi.mk.
PROGRAM := $(BUILD)$(if $(filter 1,$(MPI)),-mpi)/arena
MPI_SOURCE := src/bench/runner/wire_mpi.c

SOURCES := $(filter-out $(MPI_SOURCE),$(sort $(shell find src -name '*.c')))
OBJECTS := $(SOURCES:%.c=$(BUILD)/%.o)
MAIN := $(BUILD)/src/cli/main.o

.PHONY: all help deps deps-dev demo clean FORCE
.SECONDARY:
.DELETE_ON_ERROR:

all: ## build ./arena
	@$(MAKE) $(PARALLEL) arena

arena: $(PROGRAM) FORCE
	@cmp -s $< $@ || { rm -f $@ && cp $< $@; }

$(BUILD)/arena: $(MAIN) $(BUILD)/libarena.a
	@echo "  LD $@"
	@$(CC) $(ALL_CFLAGS) $(LDFLAGS) $^ $(LIBRARIES) -o $@

$(BUILD)/libarena.a: $(filter-out $(MAIN),$(OBJECTS))
	@rm -f $@ && $(AR) rcs $@ $^

$(BUILD)/src/%.o: src/%.c $(BUILD)/flags
	@mkdir -p $(@D) && echo "  CC $<"
	@$(CC) $(ALL_CFLAGS) $(WARNINGS) -MMD -MP -c $< -o $@

# Changes when the compiler or its flags do, so that everything is rebuilt.
$(BUILD)/flags: FORCE
	@mkdir -p $(@D) && echo '$(CC) $(ALL_CFLAGS)' | cmp -s - $@ || echo '$(CC) $(ALL_CFLAGS)' >$@

deps: ## install any missing packages that the other goals need
	@scripts/deps build $(if $(filter test conformance,$(MAKECMDGOALS)),test) $(if $(filter 1,$(MPI)),mpi)

deps-dev: ## the same, with the linters and everything else that CI uses
	@scripts/deps build test mpi dev

demo: all ## play 10,000 games of backgammon, and report on them
	./arena --game backgammon --a random --b bop --n 10000 --seed 1
	./arena report

clean: ## remove what was built
	rm -rf build arena

help:
	@sed -n 's/^\([a-z0-9-]*\):.*## /\1\t/p' $(filter-out %.d,$(MAKEFILE_LIST)) | expand -t 16

include $(wildcard mk/*.mk)
-include $(OBJECTS:.o=.d)
