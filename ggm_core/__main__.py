"""``python -m ggm_core`` is the ``ggm`` command."""

from ggm_core.cli import main

if __name__ == "__main__":
    raise SystemExit(main())
