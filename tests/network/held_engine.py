"""An engine that shows the request of its third turn at a Unix socket, and answers only when that hangs up.

It removes the socket, so that a resumed game is not held again.
"""

import json
import os
import socket
import sys

# Request 0 is the trial before the game.
for count, line in enumerate(sys.stdin):
    if count == 3 and os.path.exists(sys.argv[1]):
        with socket.socket(socket.AF_UNIX) as holder:
            holder.connect(sys.argv[1])
            os.remove(sys.argv[1])
            holder.sendall(line.encode())
            holder.recv(1)
    print(json.dumps({"move": json.loads(line)["moves"][-1]}), flush=True)
