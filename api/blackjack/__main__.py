from blackjack.cli import main

main(prog_name="blackjack")
