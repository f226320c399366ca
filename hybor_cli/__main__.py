"""`python -m hybor_cli` is the `hybor` command."""

from hybor_cli.main import main

if __name__ == "__main__":
    main()
