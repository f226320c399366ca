"""What makes a system a package: its manifest, compendium packs, releases and the author's own files."""
