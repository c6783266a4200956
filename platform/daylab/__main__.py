from daylab.cli import main

main(prog_name="daylab")
