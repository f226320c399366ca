"""Stand-ins for Foundry and Roll20, and the macro interpreter. They run exported files, and check nothing."""
