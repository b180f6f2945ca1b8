"""Lets a test that is no coroutine use things that live on an asyncio loop."""

import asyncio
import inspect


class Loop(asyncio.Runner):
    """It runs only during `call`."""

    def __init__(self):
        super().__init__(loop_factory=asyncio.SelectorEventLoop)

    def call(self, function, *arguments, **options):
        """Call it on the loop, and await its result if that is a coroutine."""

        async def called():
            result = function(*arguments, **options)
            return await result if inspect.isawaitable(result) else result

        return self.run(called())
