"""A grading's seed decides every input that its checks draw."""

import hashlib
import secrets


def new_seed() -> str:
    return secrets.token_hex(16)


def derive(seed: str, purpose: str) -> int:
    """128 bits that reveal neither the seed nor those for other purposes."""
    return int.from_bytes(hashlib.sha256(f"{seed}/{purpose}".encode()).digest()[:16])
