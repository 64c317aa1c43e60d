import argparse

from bench import browser, marking, memory, quiz

parser = argparse.ArgumentParser(prog="./run bench", description="Measure speed and memory.")
parser.add_argument("parts", nargs="*", help="any of marking, browser, quiz, memory; default all")
parser.add_argument("--rounds", type=int, default=8, help="turns that each grader takes")
parser.add_argument("--no-peers", action="store_true", help="time only our judge and the floor")
parser.add_argument("--jobs", type=int, default=10_000, help="jobs over which to watch memory")
options = parser.parse_args()

PARTS = {
    "marking": lambda: marking.run(options.rounds, not options.no_peers),
    "browser": lambda: browser.run(clicks=20),
    "quiz": quiz.run,
    "memory": lambda: memory.run(options.jobs),
}
if unknown := set(options.parts) - set(PARTS):
    parser.error(f"there is no part called {min(unknown)}")
for part in options.parts or PARTS:
    PARTS[part]()
