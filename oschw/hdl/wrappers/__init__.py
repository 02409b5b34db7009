"""What goes around NAME_top on a board or a chip: a reset, and synchronisers for its inputs."""
