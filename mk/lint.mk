# Linters. clang-tidy leaves a stamp for each file, so a second run looks only at those that
# changed, or whose headers did.

find_files = $(sort $(shell find $(wildcard $1) -name '$2'))
C_FILES = $(filter-out tests/release/fixtures/%,$(call find_files,src include tests examples tools python,*.[ch]))
TIDY_STAMPS = $(patsubst %.c,build/tidy/%.ok,$(filter %.c,$(C_FILES)))
TYPED_PYTHON = $(filter %.py %.pyi,$(call find_files,scripts examples python,*.py*))

.PHONY: format lint lint-format lint-tidy lint-scripts lint-layers

format: ## lay out the C files
	@clang-format -i $(C_FILES)

lint: ## run every linter
	@$(MAKE) $(PARALLEL) --keep-going lint-format lint-layers lint-scripts lint-tidy

lint-format:
	@clang-format --dry-run --Werror $(C_FILES)

lint-tidy: $(TIDY_STAMPS)

# The analyzer is quicker on huge pages.
build/tidy/%.ok: export GLIBC_TUNABLES = glibc.malloc.hugetlb=1:glibc.malloc.top_pad=0x1000000
build/tidy/%.ok: %.c .clang-tidy
	@mkdir -p $(@D) && echo "  TIDY $<"
	@clang-tidy --quiet $< -- $(LANGUAGE) -Itests $(TIDY_FLAGS) >$@.log 2>&1 || { cat $@.log; exit 1; }
	@$(CC) $(LANGUAGE) -Itests $(TIDY_FLAGS) -MM -MP -MT $@ -MF $(@:.ok=.d) $<
	@touch $@

-include $(TIDY_STAMPS:.ok=.d)

$(MPI_SOURCE:%.c=build/tidy/%.ok): TIDY_FLAGS = $(addprefix -isystem ,$(shell mpicc --showme:incdirs))

lint-scripts:
	@flake8 .
	@$(if $(TYPED_PYTHON),mypy $(TYPED_PYTHON))
	@grep -rlE '^#!.*[/ ](ba)?sh$$' .ci scripts examples tests | xargs shellcheck tools/*.bash

lint-layers:
	@scripts/layers.py src
