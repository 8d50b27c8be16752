# Installation and packages; see docs/install.md.

PREFIX ?= /usr/local
VERSION := $(shell sed -n 's/.*ARENA_VERSION "\(.*\)"/\1/p' src/base/version.h)

# Recipes take these from the environment, so that any character may be in a path.
install uninstall: export ROOT = $(DESTDIR)$(PREFIX)
install: export PREFIX := $(PREFIX)

shipped = $(sort $(shell find $(wildcard $1) -type f ! -path '*/__pycache__/*' ! -path 'python/*.[ch]' ! -name '*.so'))
DATA_FILES = $(call shipped,configs examples python)
DOC_FILES = $(call shipped,README.md CHANGELOG.md LICENSE docs)

# Points the manual's links at the installed examples and headers. The sources are not installed, so
# a link to one becomes its path.
INSTALLED_LINKS = -e 's,\]\(\.\./examples/,](../../../arena/examples/,g' \
	-e 's,\]\(\.\./include/,](../../../../include/,g' \
	-e 's,\[([^]]*)\]\(\.\./((src|scripts)/[^)]*)\),\1 (`\2`),g'

INSTALLED_PROGRAM = $(if $(FOR_WHEEL),$(BUILD)/arena-for-wheel,$(PROGRAM))

.PHONY: install uninstall dist deb test-install

install: ## install under PREFIX (default: /usr/local), within DESTDIR
	@$(MAKE) $(PARALLEL) $(INSTALLED_PROGRAM) $(BUILD)/write-manual $(BUILD)/arena.bash \
		$(if $(FOR_WHEEL)$(PYTHON_HEADERS),$(EXTENSION))
	@rm -f $(BUILD)/arena.1 $(BUILD)/arena.pc
	@$(BUILD)/write-manual "$$PREFIX/share/arena" "$$PREFIX/share/doc/arena" >$(BUILD)/arena.1
	@{ printf 'prefix=%s\n' "$$PREFIX" | sed 's/[ "#\\'\'']/\\&/g' && \
		sed s/@VERSION@/$(VERSION)/ tools/arena.pc.in; } >$(BUILD)/arena.pc
	@install -D $(INSTALLED_PROGRAM) "$$ROOT/bin/arena"
	@install -D -m 644 $(BUILD)/arena.1 "$$ROOT/share/man/man1/arena.1"
	@install -D -m 644 $(BUILD)/arena.bash "$$ROOT/share/bash-completion/completions/arena"
	@install -D -m 644 $(BUILD)/arena.pc "$$ROOT/share/pkgconfig/arena.pc"
	@install -D -m 644 include/arena/plugin.h "$$ROOT/include/arena/plugin.h"
	@install -D -m 644 include/arena/game.h "$$ROOT/include/arena/game.h"
	@set -e; for file in $(DATA_FILES); do \
		install -D -m "$$(test -x $$file && echo 755 || echo 644)" $$file "$$ROOT/share/arena/$$file"; \
	done
	@if [ -f $(EXTENSION) ]; then install -m 644 $(EXTENSION) "$$ROOT/share/arena/$(EXTENSION)"; \
		else echo "arena.Game, of the Python package, is left out: it needs python3-dev 3.10 or later"; fi
	@set -e; for file in $(DOC_FILES); do \
		sed -E $(INSTALLED_LINKS) $$file >$(BUILD)/page; \
		install -D -m 644 $(BUILD)/page "$$ROOT/share/doc/arena/$$file"; \
	done; rm $(BUILD)/page
	@printf 'Installed %s\n' "$$ROOT/bin/arena"

uninstall: ## remove what install placed, given the same PREFIX and DESTDIR
	@for file in bin/arena share/man/man1/arena.1 share/bash-completion/completions/arena \
		share/pkgconfig/arena.pc include/arena/plugin.h include/arena/game.h $(DATA_FILES:%=share/arena/%) \
		share/arena/$(EXTENSION) $(DOC_FILES:%=share/doc/arena/%); do rm -f "$$ROOT/$$file" || exit; done
	@rm -rf "$$ROOT/share/arena/python/arena/__pycache__"
	@for folder in include/arena share/arena share/doc/arena; do \
		test ! -d "$$ROOT/$$folder" || find "$$ROOT/$$folder" -type d -empty -delete || exit; \
	done

# The same files give the same bytes.
dist: ## make build/arena-VERSION.tar.gz from the files that git tracks
	@mkdir -p build && git ls-files -z >build/dist-files
	@tar -c -I 'gzip -9n' -f build/arena-$(VERSION).tar.gz --transform 's,^,arena-$(VERSION)/,S' \
		--owner=0 --group=0 --numeric-owner --mode=go=rX --mtime="@$$(git log -1 --format=%ct)" \
		--null -T build/dist-files
	@echo "Made build/arena-$(VERSION).tar.gz"

deb: ## make a Debian package in build/ (needs dpkg-dev)
	@rm -rf build/deb
	@$(MAKE) install DESTDIR=build/deb/debian/arena PREFIX=/usr
	@scripts/make-deb build/deb $(VERSION)

test-install: dist ## install from the tarball, the package, the wheel and a clone, and use the result
	@tests/install/run build/arena-$(VERSION).tar.gz

$(BUILD)/write-%: tools/%.c $(BUILD)/libarena.a
	@echo "  CC $<"
	@$(CC) $(ALL_CFLAGS) $(WARNINGS) $(LDFLAGS) $^ $(LIBRARIES) -o $@

$(BUILD)/arena.bash: tools/completion.bash $(BUILD)/write-completion
	@rm -f $@ && { cat $< && $(BUILD)/write-completion; } >$@
