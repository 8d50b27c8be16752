# The build with MPI differs in one file, which takes the place of the library's wire_none.c.

.PHONY: test-mpi

# Left to itself the wrapper runs gcc, which cannot link the OpenMP calls of another compiler.
MPICC = OMPI_CC='$(CC)' MPICH_CC='$(CC)' mpicc

$(BUILD)-mpi/wire.o: $(MPI_SOURCE) $(BUILD)/flags
	@mkdir -p $(@D) && echo "  CC $<"
	@$(MPICC) $(ALL_CFLAGS) $(WARNINGS) -MMD -MP -c $< -o $@

$(BUILD)-mpi/arena: $(MAIN) $(BUILD)-mpi/wire.o $(BUILD)/libarena.a
	@echo "  LD $@"
	@$(MPICC) $(ALL_CFLAGS) $(LDFLAGS) $^ $(LIBRARIES) -o $@

# Three ranks on this machine, against a single process.
test-mpi: ## build with Open MPI and test that build
	@$(MAKE) $(PARALLEL) $(BUILD)-mpi/arena $(INSTANT_ENGINE)
	@$(call pytest_with,$(BUILD)-mpi) tests/mpi 'tests/conformance/test_manual.py::test_page[docs/clusters.md]'

-include $(BUILD)-mpi/wire.d
