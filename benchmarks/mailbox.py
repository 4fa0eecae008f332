"""CPU time to read mailboxes of replies: python -m benchmarks.mailbox"""

import time

import samehand
from samehand.reading.sides import Content

LINE = "We went through the figures again this morning, and they still do not add up.\n"


def mailbox(count: int) -> bytes:
    return "".join(
        f"From - Mon Mar  3 10:00:00 2025\nFrom: p{n % 20}@example.org\nDate: 3 Mar 2025 10:00 +0100\n\n"
        f"Point {n}.\n{LINE * 10}\nRegards,\nP\n\nOn 3/3/25 09:00, Q wrote:\n{('> ' + LINE) * 10}\n"
        for n in range(count)
    ).encode()


if __name__ == "__main__":
    for count in (2_500, 10_000):
        content, started = Content("mail.mbox", mailbox(count)), time.process_time()
        samehand.read_texts(content, author="p1@example.org")
        print(f"{count:,} messages: {time.process_time() - started:.1f} CPU seconds")
