"""The process that runs a notebook. It holds no secret, and nothing that it says is trusted."""
