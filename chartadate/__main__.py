from chartadate.cli import main

main(prog_name="chartadate")
