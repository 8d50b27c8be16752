# Three ranks on this machine, against a single process.

.PHONY: test-mpi

test-mpi: ## build with Open MPI and test that build
	@$(MAKE) $(PARALLEL) MPI=1 VARIANT=mpi build/mpi/arena
	@$(call pytest_with,build/mpi) tests/mpi
