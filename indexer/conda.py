"""Installs programs from conda-forge into the model folder, with no conda and no administrator's rights."""

import asyncio
from collections.abc import Sequence
from pathlib import Path

from indexer.cache import built, model_folder
from indexer.errors import Unavailable


def install(name: str, specs: Sequence[str]) -> Path:
    """The prefix `name`, with its programs in bin/. Only the first call on a machine needs the network."""

    async def fill(draft: Path) -> None:
        import rattler

        try:
            records = await rattler.solve(["conda-forge"], specs, virtual_packages=rattler.VirtualPackage.detect())
            await rattler.install(records, draft, show_progress=False, alternative_target_prefix=model_folder() / name)
        except Exception as error:  # rattler's errors have no common base
            cause = str(error).partition("\n")[0].rstrip(".")
            raise Unavailable(
                f"Cannot install {', '.join(specs)} from conda-forge: {cause}. Check the network."
            ) from error

    return built(name, lambda draft: asyncio.run(fill(draft)))
