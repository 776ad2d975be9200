"""What the instruments share: their wiring, controls, cards, drawings and scoreboard."""
