import os
import subprocess
import sys

SCRIPT = """
import sys
import oddhand

for name in ("basketball", "mixture", "angel"):
    game = oddhand.new(name, seed=1)
    game.play(oddhand.hint(game.view(game.to_move))[0].move)
    game.play(oddhand.bot("strong", seed=1).choose(game.view(game.to_move)))
assert "numba" not in sys.modules
"""


def test_hints_and_bots_run_as_plain_python():
    environment = {**os.environ, "NUMBA_DISABLE_JIT": "1"}
    done = subprocess.run([sys.executable, "-c", SCRIPT], env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
