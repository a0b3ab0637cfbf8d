import asyncio
import threading

from support.web import PATIENCE, wait_until

from puzzlewright.web.searches import ASKED_AT_ONCE, Searches


def test_only_a_few_searches_run_at_once_and_cancelling_stops_them():
    started = threading.Semaphore(0)
    stopped = []

    def search(budget):
        started.release()
        stopped.append(budget.stop.wait(PATIENCE))

    async def crowd():
        searches = Searches()
        tasks = [asyncio.create_task(searches.run(search)) for _ in range(ASKED_AT_ONCE + 3)]
        for _ in range(ASKED_AT_ONCE):
            await asyncio.to_thread(started.acquire)
        assert not await asyncio.to_thread(started.acquire, timeout=0.1)
        for task in reversed(tasks):
            task.cancel()
        await asyncio.wait(tasks)

    asyncio.run(crowd())
    assert wait_until(lambda: stopped == [True] * ASKED_AT_ONCE)
