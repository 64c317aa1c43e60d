import argparse

from bench import marking

parser = argparse.ArgumentParser(prog="./run bench", description="Measure speed and memory.")
parser.add_argument("--rounds", type=int, default=8, help="turns that each grader takes")
parser.add_argument("--no-peers", action="store_true", help="time only our judge and the floor")
options = parser.parse_args()
marking.run(options.rounds, not options.no_peers)
